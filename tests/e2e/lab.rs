//! End-to-end tests: lab.

use filterlab_records::Proportion;
use serde_json::Value;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const MARKUP: &str = "</text><script>alert(\"&\")</script>";

fn lab(options: &str) -> assert_cmd::Command {
    let mut command = crate::filterlab();
    command.arg("lab").args(options.split_whitespace());
    command
}

fn stdout(command: &mut assert_cmd::Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

fn json(options: &str) -> Value {
    serde_json::from_str(&stdout(lab(options).arg("--json"))).unwrap()
}

fn failure(command: &mut assert_cmd::Command, status: i32) -> String {
    let refused = command.assert().code(status).stdout("");
    String::from_utf8_lossy(&refused.get_output().stderr).into_owned()
}

#[test]
fn reproduces_the_reference_table() {
    for (options, fill, fpr) in [
        ("--memory 120KiB --hashes 1", 0.0967, 0.0967),
        ("", 0.5094, 0.0089),
        ("--memory 120KiB --hashes 20", 0.869, 0.0607),
        ("--memory 60KiB --hashes 3", 0.457, 0.0953),
        ("--memory 1MiB --hashes 7", 0.080, 2.1e-8),
        ("--bits 8192 --keys 2000 --hashes 7", 0.819, 0.247),
    ] {
        let result = json(options);
        let number = |name: &str| result[name].as_f64().unwrap();
        let count = |name: &str| result[name].as_u64().unwrap();
        assert!((number("expected_fill") - fill).abs() < 5e-4, "{result}");
        let rounding = if fpr < 1e-7 { 0.025 } else { 0.003 };
        for name in ["expected_fpr", "formula_fpr"] {
            assert!((number(name) / fpr - 1.0).abs() < rounding, "{result}");
        }
        let set_bits = (number("fill") * number("bits")).round() as u64;
        let set_bits = Proportion::new(set_bits, count("bits"));
        assert!(set_bits.agrees_with(number("expected_fill")), "{result}");
        let seen = Proportion::new(count("false_positives"), count("probes"));
        let of_this_table = number("fill").powf(number("hashes"));
        assert!(seen.agrees_with(of_this_table), "{result}");
        assert_eq!(result["agrees"], true);
    }
}

#[test]
fn the_default_is_repeatable_on_any_threads_and_follows_the_seed() {
    let result = json("");
    let setting = ["bits", "hashes", "keys", "best_hashes"].map(|name| result[name].as_u64());
    assert_eq!(setting, [983_040, 7, 100_000, 7].map(Some));
    let on_three = stdout(lab("--json").env("RAYON_NUM_THREADS", "3"));
    assert_eq!(result, serde_json::from_str::<Value>(&on_three).unwrap());
    assert_ne!(result["fill"], json("--seed 1")["fill"]);
}

#[test]
fn solves_for_what_is_missing() {
    for (given, name, range) in [
        ("--keys 100k", "bits", 958_000..960_000),
        ("--keys 100k --hashes 2", "bits", 1_898_000..1_899_000),
        ("--memory 120KiB", "keys", 102_400..102_500),
        ("--memory 120KiB --keys 100k", "hashes", 6..7),
    ] {
        let result = json(&format!("{given} --fpr 1% --probes 10k"));
        assert!(range.contains(&result[name].as_u64().unwrap()), "{result}");
        assert!(result["expected_fpr"].as_f64().unwrap() <= 0.01);
    }
}

#[test]
fn none_seen_is_a_bound_with_the_probes_that_would_resolve_it() {
    let text = stdout(&mut lab("--preset roomy --probes 1000"));
    for part in ["< 0.383%", "below this sample's resolution", "19G"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_trace_gives_each_bit_and_the_verdict() {
    let mut verdicts = Vec::new();
    for key in 0..12 {
        let options = format!("--bits 99 --keys 35 --hashes 2 --probes 1 --trace key{key}");
        let trace = &json(&options)["trace"];
        assert_eq!(trace["positions"].as_array().unwrap().len(), 2);
        let all_set = trace["bits"].as_array().unwrap().iter().all(|bit| bit == 1);
        assert_eq!(trace["possibly_present"], all_set);
        let text = stdout(&mut lab(&options));
        assert_eq!(text.contains("possibly present"), all_set);
        assert_eq!(text.contains("certainly absent"), !all_set);
        verdicts.push(all_set);
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn bad_options_are_refused_with_their_cause() {
    for (options, cause) in [
        ("--keys 20000 --bits 8192", "20,000 keys in 8,192 bits"),
        ("--keys 20000 --bits 8192 --hashes 1", "10 to 16"),
        ("--hashes 64", "k = 7, which gives 0.89%"),
        ("--keys 0", "1 to 100,000,000 keys"),
        ("--keys -5", "whole number"),
        ("--keys 1e15", "filterlab size"),
        ("--keys 100M --fpr 0.4 --bits 100", "out of reach"),
        ("--memory 0", "bits, not 0"),
        ("--memory 1PB", "8,589,934,592 bits"),
        ("--memory 1KiB --bits 8192", "cannot be used with"),
        ("--hashes 0", "1 to 64 hashes"),
        ("--hashes 4294967303", "1 to 64 hashes"),
        ("--probes 0", "probes, not 0"),
        ("--probes 1e15", "100,000,000,000 probes"),
        ("--fpr NaN", "a rate"),
        ("--fpr 0", "above 0"),
        ("--fpr 1", "at most 0.5"),
        ("--fpr 1e-300", "raise the rate"),
        ("--fpr 1e-300 --hashes 3", "raise the rate"),
        ("--fpr 1e-300 --memory 1MiB", "out of reach"),
        ("--fpr 1e-9 --hashes 1", "8,589,934,592 bits"),
        ("--preset best", "roomy"),
        ("--port 80", "--serve"),
        ("--serve --json", "cannot be used with"),
        ("--serve --memory 1GiB", "interactive page"),
    ] {
        let message = failure(&mut lab(options), 2);
        assert!(message.contains(cause), "{options}: {message}");
    }
}

#[test]
fn out_writes_an_offline_page_and_spares_the_users_files() {
    let dir = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(dir.path().join(name)).unwrap();
    let mut command = lab("--preset overfull --probes 20k --out");
    command.arg(dir.path()).args(["--trace", MARKUP]);
    fs::write(dir.path().join("notes.svg"), "mine").unwrap();
    assert!(stdout(&mut command).contains("17 of 17 self-checks pass"));
    let page = read("index.html");
    assert_eq!(page.matches("<figure").count(), 4);
    for name in ["bit-array", "fpr-by-hashes", "fpr-by-memory", "fpr-by-keys"] {
        assert!(read(&format!("{name}.svg")).starts_with("<svg"));
    }
    for text in [page, read("bit-array.svg")] {
        assert!(text.contains("&lt;script&gt;") && !text.contains("<script"));
        assert!(!text.contains("src=") && !text.contains("href=\"http"));
    }

    command.assert().success();
    fs::write(dir.path().join("index.html"), "mine").unwrap();
    assert!(failure(&mut command, 1).contains("index.html"));
    assert_eq!([read("index.html"), read("notes.svg")], ["mine"; 2]);
}

/// A running `lab --serve`, stopped when dropped.
struct Served {
    process: Child,
    address: String,
}

impl Served {
    fn start() -> Self {
        let mut process = Command::new(env!("CARGO_BIN_EXE_filterlab"))
            .args("lab --serve --port 0 --preset sparse --probes 2k".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let url = lines.next().unwrap().unwrap();
        let address = url.trim_start_matches("http://").trim_end_matches('/');
        let address = address.to_owned();
        Self { process, address }
    }

    fn send(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let patience = Some(Duration::from_secs(120));
        stream.set_read_timeout(patience).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    fn ask(&self, request: &str, host: &str) -> String {
        let text = format!("{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n");
        let mut answer = String::new();
        self.send(&text).read_to_string(&mut answer).unwrap();
        answer
    }

    fn get(&self, path: &str) -> String {
        self.ask(&format!("GET {path}"), &self.address)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn the_server_is_for_this_machine_and_waits_for_no_client() {
    let served = Served::start();
    let port = served.address.strip_prefix("127.0.0.1:").unwrap();
    let head = "GET / HTTP/1.1\r\nHost: localhost\r\n";
    let _idle = served.send("");
    let _unfinished = served.send(head);
    let _without_its_body = served.send(&format!("{head}Content-Length: 99999\r\n\r\n"));
    let _never_reading = served.send(&format!("{head}\r\n").repeat(4));

    let page = served.get("/");
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("default-src 'none'"));
    assert!(page.contains("20 keys in 1 KiB with k = 5"));
    for (answer, status) in [
        (served.ask("GET /", "localhost.example"), 403),
        (served.ask("POST /", "localhost"), 405),
        (served.get("/Cargo.toml"), 404),
        (served.get("/lab.js"), 200),
    ] {
        assert!(
            answer.starts_with(&format!("HTTP/1.1 {status}")),
            "{answer}"
        );
    }
    assert!(failure(lab("--serve --port").arg(port), 1).contains("--port 0"));
}

#[test]
fn the_served_page_shows_what_is_wrong_with_a_value() {
    let served = Served::start();
    for (query, cause) in [
        ("keys=20000", "10 to 16"),
        ("keys=1e9", "500,000 keys"),
        ("memory=1GiB", "67,108,864 bits"),
        ("probes=1e9", "10,000,000 probes"),
        ("hashes=0", "1 to 64 hashes"),
        ("hashes=%3Cb%3E", "&lt;b&gt;"),
        ("seed=-1", "whole number"),
        ("preset=x", "roomy"),
        (&format!("insert={}", "x".repeat(501)), "500 bytes"),
        ("colour=red", "unknown field"),
    ] {
        let page = served.get(&format!("/?{query}"));
        assert!(page.starts_with("HTTP/1.1 400"), "{query}");
        assert!(page.contains(cause) && page.contains("<form"), "{query}");
    }
}
