// Serves the workbench's page to this machine only.

#include "answer.hpp"
#include "page.hpp"

#include <toolkit/text.hpp>

#include <httplib.h>
#include <CLI/CLI.hpp>

#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>

namespace {

using httplib::Request;
using httplib::Response;
using nlohmann::json;

constexpr const char* loopback = "127.0.0.1";
constexpr std::size_t max_request_bytes = 1 << 16;

enum HttpStatus { bad_request = 400, forbidden = 403, length_required = 411 };

/// Another site can make a browser call this port, or point a name of its own at it. Either shows in
/// these headers. The port is left open, so that a tunnel may forward another one.
bool is_local(const Request& request) {
  const std::string host = request.get_header_value("Host");
  const std::string name = host.substr(0, host.find(':'));
  return (name == loopback || name == "localhost") &&
         (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host);
}

std::string spelled(const json& body) { return body.dump(-1, ' ', false, json::error_handler_t::replace); }

void reply(Response& response, HttpStatus status, const json& body) {
  response.status = status;
  response.set_content(spelled(body), "application/json");
}

/// The solve runs while the response is being sent, since only then can it see the connection close.
void solve(workbench::Solver solver, const Request& request, Response& response) {
  try {
    response.set_chunked_content_provider("application/json", [solver, form = workbench::Form(request.body)](
                                                                  std::size_t, httplib::DataSink& sink) {
      workbench::Job job(sink.is_writable);
      const std::string text = spelled(workbench::respond(solver, form, job));
      if (!job.is_awaited() || !sink.write(text.data(), text.size())) return false;
      sink.done();
      return true;
    });
  } catch (const json::exception&) {
    reply(response, bad_request, {{"error", "send the form's fields as a JSON object of strings"}});
  }
}

httplib::Server::HandlerResponse screen(const Request& request, Response& response) {
  if (!is_local(request)) {
    reply(response, forbidden, {{"error", "the workbench answers only its own page, on this machine"}});
  } else if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
             (request.method != "GET" && !request.has_header("Content-Length"))) {
    // The limit on a request's size holds only for a body of known length.
    reply(response, length_required, {{"error", "send a plain body with a Content-Length"}});
  } else {
    return httplib::Server::HandlerResponse::Unhandled;
  }
  return httplib::Server::HandlerResponse::Handled;
}

void add_routes(httplib::Server& server) {
  const auto serve = [&](const char* path, const char* content, const char* type) {
    server.Get(path, [=](const Request&, Response& response) { response.set_content(content, type); });
  };
  serve("/", workbench::page_html, "text/html; charset=utf-8");
  serve("/page.css", workbench::page_css, "text/css; charset=utf-8");
  serve("/page.js", workbench::page_js, "text/javascript; charset=utf-8");

  const auto answer = [&](const char* path, workbench::Solver solver) {
    server.Post(path, [=](const Request& request, Response& response) { solve(solver, request, response); });
  };
  answer("/modes", workbench::answer_modes);
  answer("/roots", workbench::answer_roots);
}

void serve(int port) {
  httplib::Server server;
  server.set_payload_max_length(max_request_bytes);
  // One request per connection: else the unread body of a refused request would pass for the next one.
  server.set_keep_alive_max_count(1);
  server.set_pre_routing_handler(screen);
  server.set_default_headers(
      {{"Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"}});
  // The default, SO_REUSEPORT, would let two servers share the port unnoticed.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  add_routes(server);

  const int bound = port == 0                             ? server.bind_to_any_port(loopback)
                    : server.bind_to_port(loopback, port) ? port
                                                          : -1;
  if (bound < 0) toolkit::reject("cannot listen on port ", port, "; choose another with --port");
  std::cout << "The workbench is at http://" << loopback << ':' << bound << "/ until you press Ctrl-C.\n"
            << std::flush;
  if (!server.listen_after_bind()) throw std::runtime_error("rootnet: the server failed");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    CLI::App app("Serves a page for trying rootnet, to this machine only", "rootnet-workbench");
    int port = 0;
    app.add_option("--port", port, "The default is any free port")->check(CLI::Range(0, 65535));
    CLI11_PARSE(app, argc, argv);
    serve(port);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
