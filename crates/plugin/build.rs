//! Tells crates that compile C where the header is.

fn main() {
    println!("cargo::rerun-if-changed=include");
    let root = std::env::var("CARGO_MANIFEST_DIR").expect("Cargo sets this");
    println!("cargo::metadata=include={root}/include");
}
