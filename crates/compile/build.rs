//! Compiles `runtime/` to the objects that are linked into every module.

use std::path::Path;
use std::{env, fs};

const PARTS: [&str; 3] = ["play", "query", "view"];

fn main() {
    println!("cargo::rerun-if-changed=runtime");
    let var = |name| env::var(name).unwrap_or_default();
    let (out, arch) = (var("OUT_DIR"), var("CARGO_CFG_TARGET_ARCH"));
    let supported = env::var_os("CARGO_CFG_UNIX").is_some()
        && matches!(&*arch, "x86_64" | "aarch64")
        && var("CARGO_CFG_TARGET_ENDIAN") == "little"
        && var("CARGO_CFG_TARGET_POINTER_WIDTH") == "64";
    for part in PARTS {
        let object = Path::new(&out).join(format!("{part}.o"));
        if !supported {
            // An empty object tells the library that it can't build modules.
            fs::write(object, []).expect("OUT_DIR is writable");
            continue;
        }
        let mut build = cc::Build::new();
        build
            .include(var("DEP_PLYGROUND_PLUGIN_INCLUDE"))
            .std("c11")
            .opt_level(2)
            .debug(false)
            .pic(true);
        let mut command = build.inherit_rustflags(false).get_compiler().to_command();
        // These come after any CFLAGS, since modules are linked and run on other machines.
        command.args(["-O2", "-fvisibility=hidden", "-fno-lto", "-fno-sanitize=all"]);
        command.args((arch == "x86_64").then_some("-march=x86-64"));
        command.arg("-c").arg(format!("runtime/{part}.c")).arg("-o").arg(object);
        let status = command.status().expect("the C compiler starts");
        assert!(status.success(), "runtime/{part}.c doesn't compile");
    }
}
