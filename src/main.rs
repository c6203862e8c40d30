fn main() -> std::process::ExitCode {
    cursor_browser::run(std::env::args_os().skip(1))
}
