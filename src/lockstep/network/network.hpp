#pragma once

namespace lockstep::network {

/// The spring-network program, `lockstep network ...`. argv[0] is "network". Returns the exit status.
int main(int argc, char** argv);

}  // namespace lockstep::network
