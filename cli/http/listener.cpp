// The only file that includes Boost, which is slow to compile.
#include "cli/http/listener.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <list>

#include "cli/http/request_limiter.hpp"
#include "core/text/calendar.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::server {

namespace asio = boost::asio;
namespace wire = boost::beast::http;
using asio::ip::tcp;

namespace {

using Clock = std::chrono::steady_clock;
using Error = boost::system::error_code;

constexpr std::uint32_t kLargestHead = 32U << 10U;
constexpr std::size_t kReadAtOnce = 64U << 10U;
constexpr std::chrono::seconds kLingering{5};
constexpr std::size_t kMostConnections = 4096;
constexpr std::size_t kAdmissionThreads = 8;

// Half of the files that the process may open are kept for the graph and for fetches.
std::size_t most_connections() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  getrlimit(RLIMIT_NOFILE, &files);
  return std::min<std::size_t>(kMostConnections, files.rlim_cur / 2);
}

Response internal_error(const std::exception& error) {
  Response response = failure(500, "The server failed. Its log has the cause.");
  response.note = printable(error.what());
  return response;
}

class Connection;

// What the connections share.
struct ServerState {
  const Service& service;
  RequestLimiter limiter{service.limits};
  std::list<Connection*> open{};  // first those whose last request began the longest ago
  bool is_closing = false;
  // Apart, so that long work keeps no one from being admitted or refused.
  asio::thread_pool admitters{kAdmissionThreads};
  asio::thread_pool workers{service.limits.requests};
};

// Its steps are in the order that a request takes them. Each runs on the thread of the sockets.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(ServerState& state, tcp::socket socket)
      : state_(state),
        socket_(std::move(socket)),
        timer_(socket_.get_executor()),
        place_(state.open.insert(state.open.end(), this)) {
    Error ignored;
    peer_ = socket_.remote_endpoint(ignored).address().to_string();
    socket_.set_option(tcp::no_delay(true), ignored);  // NOLINT(bugprone-unused-return-value): it is in `ignored`
  }
  ~Connection() { close(); }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  bool is_idle() const { return stage_ == Stage::Head || stage_ == Stage::Lingering; }
  bool owes_response() const { return !is_idle() && stage_ != Stage::Body; }

  void close() {
    if (stage_ == Stage::Closed) return;
    stage_ = Stage::Closed;
    state_.open.erase(place_);
    Error ignored;
    socket_.close(ignored);  // NOLINT(bugprone-unused-return-value): it is in `ignored`
    timer_.cancel();
  }

  void read_head() {
    state_.open.splice(state_.open.end(), state_.open, place_);
    admission_ = {};
    parser_.emplace();
    parser_->header_limit(kLargestHead);
    parser_->body_limit(limits().body_bytes);
    enter(Stage::Head, limits().time);
    wire::async_read_header(socket_, buffer_, *parser_, then(&Connection::admit));
  }

 private:
  enum class Stage : std::uint8_t { Head, Admission, Body, Work, Response, Lingering, Closed };
  using Step = void (Connection::*)(Error);

  const Limits& limits() const { return state_.service.limits; }

  std::function<void(Error, std::size_t)> then(Step step) {
    return [self = shared_from_this(), step](Error error, std::size_t) {
      if (self->stage_ != Stage::Closed) (self.get()->*step)(error);
    };
  }

  void enter(Stage stage, Clock::duration allowed) {
    stage_ = stage;
    timer_.expires_after(allowed);
    timer_.async_wait([self = shared_from_this()](Error error) {
      if (!error && self->stage_ != Stage::Closed && self->timer_.expiry() <= Clock::now()) self->run_out_of_time();
    });
  }

  void run_out_of_time() {
    is_late_ = true;
    if (stage_ == Stage::Admission || stage_ == Stage::Work) {
      respond(failure(504, fmt::format("There was no answer within {} seconds. The work may still be done.",
                                       limits().time.count())));
    } else if (stage_ == Stage::Head || stage_ == Stage::Body) {
      shut(tcp::socket::shutdown_receive);  // the read then fails, wherever it is
      timer_.expires_after(kLingering);
      timer_.async_wait([self = shared_from_this()](Error error) { error ? void() : self->close(); });
    } else {
      close();
    }
  }

  void shut(tcp::socket::shutdown_type side) {
    Error ignored;
    socket_.shutdown(side, ignored);  // NOLINT(bugprone-unused-return-value): it is in `ignored`
  }

  // `work` runs in the pool, and returns what is to be done with its result here, unless time has run out.
  void hand_over(asio::thread_pool& pool, Stage stage, std::function<std::function<void(Connection&)>()> work) {
    enter(stage, limits().time);
    asio::post(pool, [self = shared_from_this(),
                      home = asio::prefer(socket_.get_executor(), asio::execution::outstanding_work_t::tracked),
                      work = std::move(work)]() mutable {
      std::function<void(Connection&)> resume;
      try {
        resume = std::exchange(work, nullptr)();
      } catch (const std::exception& error) {
        resume = [response = internal_error(error)](Connection& connection) { connection.respond(response); };
      }
      asio::post(home, [connection = std::move(self), next = std::move(resume)] {
        if (!connection->is_late_ && connection->stage_ != Stage::Closed) next(*connection);
      });
    });
  }

  void refuse_unread(Error error) {
    if (is_late_ && parser_->got_some())
      return respond(failure(408, fmt::format("The request did not arrive within {} seconds.", limits().time.count())));
    if (error == wire::error::body_limit)
      return respond(failure(413, fmt::format("The body is over the limit of {} MB. Give a large artifact by its URL.",
                                              limits().body_bytes >> 20U)));
    if (error == wire::error::header_limit) return respond(failure(431, "The request's headers are too large."));
    const bool is_malformed = error.category() == make_error_code(wire::error::bad_method).category() &&
                              error != wire::error::end_of_stream && error != wire::error::partial_message;
    is_malformed ? respond(failure(400, "The request is not HTTP/1.1: " + error.message() + ".")) : close();
  }

  void admit(Error error) {
    started_ = Clock::now();
    if (error || is_late_) return refuse_unread(error);
    const auto& head = parser_->get();
    const std::string target(head.target());
    const std::size_t mark = std::min(target.find('?'), target.size());
    Request request{std::string(head.method_string()), target.substr(0, mark),
                    target.substr(std::min(mark + 1, target.size()))};
    for (const auto& field : head) {
      std::string& value = request.headers[lower_case(std::string(field.name_string()))];
      value += (value.empty() ? "" : ", ") + std::string(field.value());
    }
    hand_over(state_.admitters, Stage::Admission, [&service = state_.service, asked = std::move(request)] {
      return [admission = service.admit(asked)](Connection& connection) mutable {
        connection.admission_ = std::move(admission);
        connection.invite_body();
      };
    });
  }

  void invite_body() {
    if (!admission_.serve) return respond(std::move(admission_.response));
    try {
      permit_ = state_.limiter.take(admission_.caller);
    } catch (const Refusal& refusal) {
      return respond(refusal.response());
    }
    if (parser_->is_done()) return work({});
    enter(Stage::Body, state_.is_closing ? kLingering : limits().time);
    if (!boost::beast::iequals(parser_->get()[wire::field::expect], "100-continue")) return read_body({});
    static constexpr std::string_view kGoOn = "HTTP/1.1 100 Continue\r\n\r\n";
    asio::async_write(socket_, asio::buffer(kGoOn), then(&Connection::read_body));
  }

  void read_body(Error error) {
    if (error) return close();
    buffer_.reserve(kReadAtOnce);  // or it is read 512 bytes at a time
    wire::async_read(socket_, buffer_, *parser_, then(&Connection::work));
  }

  void work(Error error) {
    if (error || is_late_) return refuse_unread(error);
    hand_over(state_.workers, Stage::Work,
              [permit = permit_, serve = std::move(admission_.serve), body = std::move(parser_->get().body())] {
                return [response = serve(body)](Connection& connection) mutable {
                  connection.respond(std::move(response));
                };
              });
  }

  void log(const Response& response) const {
    const std::string method(parser_->is_header_done() ? wire::to_string(parser_->get().method()) : "-");
    state_.service.log(fmt::format("{} {} {} {} {} {} {:.1f}ms{}{}\n", current_timestamp(), peer_,
                                   admission_.caller.empty() ? "-" : printable(compact_json(admission_.caller)), method,
                                   admission_.route, response.status,
                                   std::chrono::duration<double, std::milli>(Clock::now() - started_).count(),
                                   response.note.empty() ? "" : " ", response.note));
  }

  void respond(Response response) {
    log(response);
    const auto& request = parser_->get();
    outgoing_ = {};
    outgoing_.result(response.status);
    outgoing_.version(request.version());
    outgoing_.keep_alive(parser_->is_done() && request.keep_alive() && !is_late_ && !state_.is_closing);
    outgoing_.set(wire::field::cache_control, "no-store");
    outgoing_.set("X-Content-Type-Options", "nosniff");
    if (!response.content_type.empty()) outgoing_.set(wire::field::content_type, response.content_type);
    for (const auto& [name, value] : response.headers) outgoing_.set(name, value);
    outgoing_.content_length(response.body.size());
    if (request.method() != wire::verb::head) outgoing_.body() = std::move(response.body);
    enter(Stage::Response, limits().time);
    wire::async_write(socket_, outgoing_, then(&Connection::finish));
  }

  void finish(Error error) {
    const bool goes_on = outgoing_.keep_alive();
    std::string().swap(outgoing_.body());
    permit_ = nullptr;
    if (error || state_.is_closing) return close();
    if (goes_on) return read_head();
    shut(tcp::socket::shutdown_send);
    enter(Stage::Lingering, kLingering);
    linger({});
  }

  // To close while the client still sends would reset the connection, and it would never see the response.
  void linger(Error error) {
    error ? close() : socket_.async_read_some(buffer_.prepare(kReadAtOnce), then(&Connection::linger));
  }

  ServerState& state_;
  tcp::socket socket_;
  asio::steady_timer timer_;
  std::list<Connection*>::iterator place_;
  std::string peer_;
  Stage stage_ = Stage::Head;
  bool is_late_ = false;
  Clock::time_point started_;
  boost::beast::flat_buffer buffer_{4 * kReadAtOnce};
  std::optional<wire::request_parser<wire::string_body>> parser_;
  Admission admission_;
  RequestLimiter::Permit permit_;
  wire::response<wire::string_body> outgoing_;
};

}  // namespace

struct Listener::Sockets {
  // When all places are taken, the connection that has been idle the longest gives up its own.
  void accept(ServerState& state) {
    acceptor.async_accept([this, &state](Error error, tcp::socket socket) {
      if (state.is_closing) return;
      if (error) {  // out of files, most likely, and trying again at once would spin
        pause.expires_after(std::chrono::milliseconds(50));
        return pause.async_wait([this, &state](Error) { accept(state); });
      }
      if (state.open.size() >= places) {
        const auto idle = std::ranges::find_if(state.open, &Connection::is_idle);
        if (idle != state.open.end()) (*idle)->close();
      }
      if (state.open.size() < places) std::make_shared<Connection>(state, std::move(socket))->read_head();
      accept(state);
    });
  }

  void stop(ServerState& state) {
    state.is_closing = true;
    acceptor.close();
    signals.clear();  // a second one ends the process at once
    for (Connection* connection : std::list(state.open)) {
      if (!connection->owes_response()) connection->close();
    }
  }

  asio::io_context context;
  tcp::acceptor acceptor{context};
  asio::signal_set signals{context, SIGTERM, SIGINT};
  asio::steady_timer pause{context};
  std::size_t places = most_connections();
};

Listener::Listener(const std::string& host, std::uint16_t port) : sockets_(std::make_unique<Sockets>()) {
  try {
    const auto found =
        tcp::resolver(sockets_->context).resolve(host, std::to_string(port), tcp::resolver::numeric_service);
    sockets_->acceptor = tcp::acceptor(sockets_->context, found.begin()->endpoint());
  } catch (const boost::system::system_error& error) {
    throw InputError(fmt::format("Cannot listen on port {} of {}: {}.", port, host, error.code().message()));
  }
}

Listener::~Listener() = default;

std::string Listener::url() const {
  const tcp::endpoint local = sockets_->acceptor.local_endpoint();
  const std::string address = local.address().to_string();
  return fmt::format("http://{}:{}", local.address().is_v6() ? "[" + address + "]" : address, local.port());
}

void Listener::run(const Service& service) {
  ServerState state{service};
  sockets_->signals.async_wait([&](Error, int) { sockets_->stop(state); });
  sockets_->accept(state);
  sockets_->context.run();
}

}  // namespace coremodels::server
