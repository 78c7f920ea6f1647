fn main() -> std::process::ExitCode {
    lifescope::command_line()
}
