//! `cursor-browser mcp` under a name of its own, for clients that take a command and no arguments.

fn main() -> std::process::ExitCode {
    cursor_browser::run(std::iter::once("mcp".into()).chain(std::env::args_os().skip(1)))
}
