fn main() {
    lifescope::command_line()
}
