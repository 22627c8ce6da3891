//! Stands in for a user's test target, so that the tests can run the harness on suites of their own.

fn main() -> std::process::ExitCode {
    gateproof::Harness::new("cases").run()
}
