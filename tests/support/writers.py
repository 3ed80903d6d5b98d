"""Random writing commands with odd names and text, for the properties of the graph."""

import json

from support.catalogs import catalog, stream

NAMES = ["a", "b", "c", "a.b", 'q"uote', "it's", "*", "é", "名前", "line\nbreak", "nul\0", " ", "\u2028", "x" * 300]
TEXTS = [
    "plain",
    "two\r\nlines",
    "<<<<<<< HEAD",
    '{"last":true}',
    "😀",
    "\x1b[31m",
    "caf\udce9",  # one Latin-1 byte, once it is an argument
    "sftp://loader:hunter2@files.example.org/in",
]
MESSAGES = ["Basket", "Parcel", "Voucher"]


def nested_lists(depth):
    return '{"type": "array", "items": ' * depth + '{"type": "string"}' + "}" * depth


def random_catalog(random):
    def shape():
        inner = {"type": "object", "properties": {random.choice(NAMES): {"type": "string"}}}
        return random.choice([{"type": "string"}, {"type": "number"}, {"enum": NAMES[:4]}, inner, "DEEP"])

    names = random.sample(NAMES, random.randint(1, 4))
    streams = [stream(name, **{field: shape() for field in random.sample(NAMES, 2)}) for name in names]
    return json.dumps(catalog(*streams)).replace('"DEEP"', nested_lists(random.choice([1, 1, 600])))


def protos(uses):
    """`uses` gives each message the others that it has fields of."""
    lines = ['syntax = "proto3";']
    for name, used in uses.items():
        fields = "".join(f" {other} f{at} = {at + 2};" for at, other in enumerate(used) if other in uses)
        lines.append(f"message {name} {{ string id = 1;{fields} }}")
    return "\n".join(lines)


def random_protos(random):
    """The messages of `protos(dict.fromkeys(MESSAGES, []))`, with one of them gone or using another."""
    uses = dict.fromkeys(MESSAGES, ())
    one, other = random.sample(MESSAGES, 2)
    if random.random() < 0.5:
        del uses[one]
    else:
        uses[one] = [other]
    return protos(uses)


def start(cli, *graph):
    """Governs two catalogs and a .proto."""
    cli.write("start.json", catalog(*(stream(name, x={"type": "string"}) for name in "abc")))
    cli.write("start.proto", protos(dict.fromkeys(MESSAGES, ())))
    for estate, file in (("airbyte:one", "start.json"), ("airbyte:two", "start.json"), ("schema", "start.proto")):
        assert cli("import", estate, file, *graph).status == 0


def random_change_of_types(cli, random):
    cli.write("next.proto", random_protos(random))
    return ["accept", "schema", "next.proto", "--all", "--reason", random.choice(TEXTS)]


def random_command(cli, random):
    estate = random.choice(["airbyte:one", "airbyte:two"])
    text, name = random.choice(TEXTS), random.choice(NAMES).replace("\0", "")
    cli.write("next.json", random_catalog(random))
    return random.choice(
        [
            ["import", estate, "next.json"],
            ["import", f"airbyte:{name}", "next.json"],
            ["accept", estate, "next.json", "--all", "--reason", text],
            ["accept", estate, "next.json", "--subject", random.choice("abc"), "--reason", text],
            ["audit", estate, "next.json", "--record"],
            ["annotate", random.choice(["a", "b.x", "c.id"]), "--estate", estate, "--description", text],
            ["reconcile", "airbyte:one", "airbyte:two"],
            ["project", "create", name],
            ["space", "create", name],
            random_change_of_types(cli, random),
        ]
    )


def assert_opens(cli, *graph):
    """Each kind of record is read by one of these."""
    estates = ["airbyte:one", "airbyte:two", "schema"]
    for command in [["summary"], *([verb, estate] for verb in ("history", "reaudit") for estate in estates)]:
        run = cli(*command, *graph, "--format", "json")
        assert run.status in (0, 1), run.stderr
