#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

#include "cli/http/message.hpp"

namespace coremodels::server {

struct Limits {
  std::size_t body_bytes;
  std::size_t requests;  // from their admission until their work is done and their response is sent
  std::size_t requests_of_a_caller;
  std::chrono::seconds time;  // each for the body, the work and the response
};

struct Service {
  Limits limits;
  std::function<Admission(const Request&)> admit;  // it and what it returns are called on many threads
  std::function<void(const std::string& line)> log;
};

// HTTP/1.1 on one address. One thread does all reading and writing, so a connection that stalls holds no thread.
class Listener {
 public:
  Listener(const std::string& host, std::uint16_t port);
  ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  std::string url() const;
  // Until SIGTERM or SIGINT, and then until the work in hand is answered.
  void run(const Service& service);

 private:
  struct Sockets;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace coremodels::server
