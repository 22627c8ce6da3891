//! The HTML report, in a real browser.

use crate::ci_formats::hostile;

/// Uses the page as a reader would, and leaves what it saw in the title.
const DRIVER: &str = r#"<script>
  const shown = () => [...matrix.tBodies[0].rows].filter((row) => !row.hidden).map((row) => row.cells[0].textContent).join();
  const set = (control, value) => { control.value = value; control.dispatchEvent(new Event("input")); };
  const seen = [document.title, panel.innerText.includes('<script>document.title'), panel.querySelector(".removed + .removed, .removed") !== null];
  matrix.querySelector(".expected-fail button").click();
  seen.push(panel.innerText.includes("xfail: <i>a|b"), document.querySelectorAll("b, i").length);
  set(words, "SMOKE"); seen.push(shown());
  set(words, ""); set(wanted, "fail error unexpected-pass"); seen.push(shown());
  seen.push(getComputedStyle(matrix.querySelector(".pass")).color !== getComputedStyle(matrix.querySelector(".fail")).color);
  document.title = seen.join(" ; ");
</script>"#;

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn the_page_filters_opens_cells_and_runs_no_script_of_the_gates() {
    let scratch = hostile();
    scratch.run_with(&["--html", "report.html"]);
    scratch.write("driven.html", scratch.read("report.html") + DRIVER);
    let mut chromium = assert_cmd::Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--dump-dom",
    ]);
    chromium
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", scratch.path("profile").display()));
    let output = chromium
        .arg(scratch.path("driven.html"))
        .timeout(std::time::Duration::from_secs(120))
        .output()
        .expect("install Chromium: apt-get install chromium");
    let page = String::from_utf8(output.stdout).unwrap();
    let title = page.split(['<', '>']).skip_while(|part| *part != "title").nth(1);
    assert_eq!(
        title,
        Some(
            "Gate conformance: gate 1.4.2 ; true ; true ; true ; 0 ; fine ; &lt;b&gt;|`x`,broken,stale ; true"
        )
    );
}
