#include <new>

#include "cli/commands/command.hpp"

int main(int argc, char** argv) {
  using coremodels::InputError;
  coremodels::Console console;
  try {
    return coremodels::run_command_line(argc, argv, console);
  } catch (const InputError& error) {
    return console.fail({error});
  } catch (const std::bad_alloc&) {
    return console.fail({InputError("Out of memory.")});
  } catch (const std::exception& error) {
    return console.fail({InputError(error.what())});
  }
}
