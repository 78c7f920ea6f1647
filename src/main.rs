#![cfg_attr(feature = "windows-app", windows_subsystem = "windows")]

fn main() {
    lifescope::command_line()
}
