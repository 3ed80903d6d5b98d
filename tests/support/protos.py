"""One file in proto2 and one in an edition, with most that each can say."""

PROTO2 = r"""syntax = "proto2";
package shop.v1;
option go_package = "example.com/shop";
enum Size {
  SMALL = 3;
  LARGE = 4;
  reserved 5 to 9;
}
message Crate {
  required string serial = 1;
  optional int32 slots = 2 [default = 0x10];
  optional string label = 3 [default = "a\tb" "\303\251"];
  optional Size size = 4;
  optional Size lid_size = 5 [default = LARGE];
  optional float ratio = 6 [default = inf];
  optional bytes mark = 7 [default = "\377"];
  repeated int64 weights = 8 [packed = true];
  map<string, int32> stock = 9;
  repeated group Lid = 10 {
    optional string colour = 1;
  }
  oneof home {
    string shelf = 11;
    uint32 bay = 12;
  }
  reserved 20 to 29;
  extensions 100 to 199, 10000 to max;
}
message Spare {
  optional bool is_used = 1 [default = true];
  extend Crate {
    optional sint32 rank = 101;
  }
}
extend Crate {
  optional string sticker = 100;
  optional group Seal = 102 {
    required int32 code = 1;
  }
}
service Crates {
  rpc Pack(Crate) returns (Spare);
}
"""
EDITION = """edition = "2023";
package shop.v1;
enum Size {
  option features.enum_type = CLOSED;
  SMALL = 3;
  LARGE = 4;
}
enum State {
  STATE_UNKNOWN = 0;
  PACKED = 1;
}
message Crate {
  string serial = 1 [features.field_presence = LEGACY_REQUIRED];
  int32 slots = 2 [default = 4];
  int64 count = 3 [features.field_presence = IMPLICIT];
  Size size = 4;
  State state = 5;
  Spare spare = 6;
  Spare lid = 7 [features.message_encoding = DELIMITED];
  repeated string tags = 8;
  map<string, string> notes = 9;
  reserved legacy;
  reserved 20 to 29;
  extensions 100 to 199;
}
message Spare {
  string name = 1;
}
extend Crate {
  string sticker = 100;
}
"""
