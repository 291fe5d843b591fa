//! Bundles `web/` with Vite, inside `OUT_DIR`, and lists the result for `include_bytes!`.
//!
//! If that fails, the list is empty and the studio tells why, so that the rest builds without Node.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const INPUTS: [&str; 6] =
    ["package.json", "package-lock.json", "index.html", "tsconfig.json", "vite.config.ts", "src"];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    INPUTS.iter().for_each(|input| println!("cargo::rerun-if-changed=web/{input}"));
    let (files, missing) = match bundle(&out.join("web")) {
        Ok(files) => (files, String::new()),
        Err(error) if env::var_os("CI").is_some() && error.kind() != io::ErrorKind::NotFound => {
            return Err(error);
        }
        Err(error) => {
            println!("cargo::warning=the studio is left out: {error}");
            // A file that never exists makes Cargo try again, in case Node has come.
            println!("cargo::rerun-if-changed={}", out.join("node-was-missing").display());
            (Vec::new(), error.to_string())
        }
    };
    let entry = |path: &PathBuf| {
        format!("({:?}, include_bytes!({path:?})),", path.file_name().unwrap_or_default())
    };
    let files: String = files.iter().map(entry).collect();
    let table =
        format!("const FILES: &[(&str, &[u8])] = &[{files}];\nconst MISSING: &str = {missing:?};");
    fs::write(out.join("page.rs"), table)
}

fn bundle(web: &Path) -> io::Result<Vec<PathBuf>> {
    let lock = fs::read("web/package-lock.json")?;
    let installed = web.join("node_modules/installed-from");
    let _ = fs::remove_dir_all(web.join("src"));
    fs::create_dir_all(web)?;
    for input in INPUTS {
        copy(&Path::new("web").join(input), &web.join(input))?;
    }
    if !fs::read(&installed).is_ok_and(|old| old == lock) {
        npm(web, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        fs::write(installed, lock)?;
    }
    npm(web, &["run", "build"])?;
    let files = fs::read_dir(web.join("dist"))?.map(|file| Ok(file?.path()));
    let mut files = files.collect::<io::Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_file() {
        return fs::write(to, fs::read(from)?);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))
    })
}

fn npm(folder: &Path, args: &[&str]) -> io::Result<()> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let output = Command::new(program).args(args).current_dir(folder).output();
    let output = output.map_err(|it| io::Error::new(it.kind(), format!("can't run npm: {it}")))?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let said: Vec<_> = said.split_whitespace().take(80).collect();
    Err(io::Error::other(format!("`npm {}` failed: {}", args.join(" "), said.join(" "))))
}
