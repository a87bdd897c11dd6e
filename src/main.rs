use std::process::ExitCode;

use dsc_operator::Cli;

fn main() -> ExitCode {
    Cli::from_process().run()
}
