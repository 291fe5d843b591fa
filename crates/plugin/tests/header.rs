//! The header is what cbindgen makes of the ABI.

use std::path::Path;

#[test]
fn the_header_is_up_to_date() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/abi.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    let header = String::from_utf8(header).unwrap();
    if std::env::var_os("PLYGROUND_WRITE_HEADER").is_some() {
        std::fs::write(root.join("include/plyground.h"), &header).unwrap();
    } else {
        assert!(
            header == plyground_plugin::HEADER,
            "see the head of the header for how to renew it"
        );
    }
}
