//! Records the compiler's version, for the reports.

fn main() {
    let compiler = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let output = std::process::Command::new(compiler).arg("-V").output();
    let version = output.map(|output| output.stdout).unwrap_or_default();
    println!(
        "cargo::rustc-env=COMPILER={}",
        String::from_utf8_lossy(&version).trim()
    );
    println!("cargo::rerun-if-changed=build.rs");
}
