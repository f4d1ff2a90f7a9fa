//! The `hotshot` binary.

fn main() -> std::process::ExitCode {
    host::main()
}
