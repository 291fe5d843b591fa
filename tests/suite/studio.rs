//! The studio's server: its guards, and what it does to files. `crates/studio/web/tests` has the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::time::Duration;
use std::{fs, thread};

use plyground_studio::{MOST_BYTES, MOST_SEARCHES};
use serde_json::{Value as Json, json};

use crate::support::{Folder, failure, program};

const RULES: &str = "game \"Mine\"\nboard square(3, 3)\npiece mark\n\
                     move place(to in empty) { put(mark, to) }\n";

struct Studio {
    child: Child,
    host: String,
    token: String,
    home: Folder,
}

struct Reply {
    status: u16,
    /// In lower case.
    head: String,
    body: BufReader<TcpStream>,
}

impl Reply {
    /// The next line of JSON. The other lines are the sizes of chunks.
    fn next(&mut self) -> Json {
        let mut lines = (&mut self.body).lines().map(Result::unwrap);
        serde_json::from_str(&lines.find(|line| line.starts_with('{')).unwrap()).unwrap()
    }
}

impl Studio {
    /// None, with a notice, if the program was built without Node.
    fn start(args: &[&str]) -> Option<Studio> {
        if let Some(cause) = plyground_studio::missing() {
            assert!(std::env::var_os("CI").is_none(), "the studio wasn't built: {cause}");
            failure(&["studio"], 1, "install Node.js");
            eprintln!("skipped: {cause}");
            return None;
        }
        let home = Folder::new();
        let mut command = program(&[&["studio", "--port=0", "--no-open", "--json"], args].concat());
        let mut child = command.env("PLYGROUND_HOME", home.root()).spawn().unwrap();
        let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let json: Json = serde_json::from_str(&line).unwrap();
        let (host, token) = json["url"].as_str().unwrap()[7..].split_once("/?token=").unwrap();
        Some(Studio { child, host: host.into(), token: token.into(), home })
    }

    /// A header that is given replaces the usual one, and an empty one removes it.
    fn send(&self, target: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        let (bearer, length) = (format!("Bearer {}", self.token), body.len().to_string());
        let mut all = vec![("Host", &*self.host), ("Authorization", &bearer)];
        all.retain(|(name, _)| headers.iter().all(|(given, _)| given != name));
        all.extend(headers.iter().filter(|(_, value)| !value.is_empty()));
        all.extend([("Content-Length", &*length), ("Connection", "close")]);
        let all: String = all.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(100))).unwrap();
        // The server may refuse before it has read everything.
        let _ = stream
            .write_all(&[format!("{target} HTTP/1.1\r\n{all}\r\n").as_bytes(), body].concat());
        let (mut body, mut head) = (BufReader::new(stream), String::new());
        while body.read_line(&mut head).unwrap() > 2 {}
        Reply { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body }
    }

    fn post(&self, route: &str, request: &Json) -> Reply {
        self.send(&format!("POST /api/{route}"), &[], request.to_string().as_bytes())
    }

    #[track_caller]
    fn done(&self, route: &str, request: Json) -> Json {
        let line = self.post(route, &request).next();
        line.get("done").unwrap_or_else(|| panic!("{line}")).clone()
    }

    #[track_caller]
    fn fails(&self, route: &str, request: Json, part: &str) {
        let line = self.post(route, &request).next();
        assert!(line["failed"]["error"].as_str().is_some_and(|it| it.contains(part)), "{line}");
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn bundled(name: &str) -> Json {
    json!({ "kind": "bundled", "name": name, "options": {} })
}

fn at_start(rules: Json, question: Json) -> Json {
    json!({ "rules": rules, "start": null, "moves": [], "question": question })
}

#[test]
fn the_page_and_every_call_need_this_launch_s_token() {
    let (Some(studio), Some(other)) = (Studio::start(&[]), Studio::start(&[])) else { return };
    assert!(studio.host.starts_with("127.0.0.1:"));
    let page = |query: &str| studio.send(&format!("GET /{query}"), &[("Authorization", "")], b"");
    assert_eq!(page(&format!("?token={}", studio.token)).status, 200);
    assert_eq!(studio.post("start", &json!({})).status, 200);
    assert_eq!((page("").status, page("index.html").status), (403, 403));
    for wrong in ["", &other.token, &studio.token[..31], &format!("{}0", studio.token)] {
        assert_eq!(page(&format!("?token={wrong}")).status, 403);
        let bearer = format!("Bearer {wrong}");
        assert_eq!(
            studio.send("POST /api/start", &[("Authorization", &bearer)], b"{}").status,
            403
        );
    }
    assert_eq!(studio.send("POST /api/start", &[("Authorization", "")], b"{}").status, 403);
}

#[test]
fn another_host_or_origin_is_refused_even_with_the_token() {
    let Some(studio) = Studio::start(&[]) else { return };
    let port = studio.host.split_once(':').unwrap().1;
    let status = |name, value: &str| studio.send("POST /api/start", &[(name, value)], b"{}").status;
    assert_eq!(status("Host", &format!("localhost:{port}")), 200);
    assert_eq!(status("Origin", &format!("http://{}", studio.host)), 200);
    for host in
        [&format!("evil.test:{port}"), &format!("localhost.evil.test:{port}"), "127.0.0.1:1"]
    {
        assert_eq!(status("Host", host), 403, "{host}");
        assert_eq!(status("Origin", &format!("http://{host}")), 403, "{host}");
    }
    assert_eq!(status("Origin", "null"), 403);
}

#[test]
fn no_reply_lets_another_page_read_it_or_this_one_load_from_elsewhere() {
    let Some(studio) = Studio::start(&[]) else { return };
    let asking = [("Origin", "http://evil.test"), ("Access-Control-Request-Method", "POST")];
    let preflight = studio.send("OPTIONS /api/start", &asking, b"");
    assert_eq!(preflight.status, 403);
    let page = studio.send(&format!("GET /?token={}", studio.token), &[], b"");
    for reply in [preflight, page, studio.post("start", &json!({}))] {
        assert!(!reply.head.contains("access-control"), "{}", reply.head);
        assert!(reply.head.contains("default-src 'none'; script-src 'self'; connect-src 'self'"));
    }
}

#[test]
fn a_body_is_json_of_a_limited_size() {
    let Some(studio) = Studio::start(&[]) else { return };
    let padded = |size: usize| format!("{{}}{}", " ".repeat(size - 2));
    assert_eq!(studio.send("POST /api/start", &[], padded(MOST_BYTES).as_bytes()).status, 200);
    assert_eq!(studio.send("POST /api/start", &[], padded(MOST_BYTES + 1).as_bytes()).status, 413);
    let (mut reply, mut text) = (studio.send("POST /api/start", &[], b"{"), String::new());
    reply.body.read_to_string(&mut text).unwrap();
    assert!(reply.status == 400 && text.contains("no JSON"), "{text}");
}

#[test]
fn searches_are_limited_and_end_when_their_caller_leaves() {
    let Some(studio) = Studio::start(&[]) else { return };
    let request = json!({ "rules": bundled("go"), "seconds": 600 });
    let running: Vec<_> = (0..MOST_SEARCHES).map(|_| studio.post("playtest", &request)).collect();
    assert!(running.iter().all(|reply| reply.status == 200));
    let think = at_start(bundled("nim"), json!({ "level": "random" }));
    assert_eq!(studio.post("think", &think).status, 429);
    assert_eq!(studio.done("game", json!({ "rules": bundled("nim") }))["title"], "Nim");
    drop(running);
    let is_served = |_| studio.post("think", &think).status == 200;
    assert!((0..100).any(is_served));
}

#[test]
fn no_request_names_a_path_or_a_command() {
    let Some(studio) = Studio::start(&[]) else { return };
    let (path, ran) = (studio.home.file("secret.game", RULES), studio.home.path("ran"));
    for name in [&*path, "games/nim.game", "native:reversi", "nim:heaps=2"] {
        studio.fails("game", json!({ "rules": bundled(name) }), "no ");
    }
    studio.fails("game", json!({ "rules": { "kind": "path", "name": path } }), "in the request");
    studio.fails("game", json!({ "rules": { "kind": "launched" } }), "wasn't started with");
    let command = json!({ "level": format!("uci:cmd=touch {ran}") });
    studio.fails("think", at_start(bundled("chess"), command), "in the request");
    assert!(!fs::exists(ran).unwrap());

    let save = json!({ "over": ["../secret", "0"], "name": "../../secret", "text": "# other" });
    assert_eq!(studio.done("save-work", save)["saved"]["id"], "secret");
    assert_eq!(fs::read_to_string(studio.home.path("games/secret.game")).unwrap(), "# other");
    for id in ["../secret", path.trim_end_matches(".game")] {
        studio.fails("read-work", json!({ "id": id }), "no longer there");
        studio.fails("remove-work", json!({ "id": id }), "isn't the studio's");
    }
    assert_eq!(fs::read_to_string(path).unwrap(), RULES);
}

#[test]
fn the_launched_file_is_saved_in_its_own_encoding_and_never_over_a_change() {
    let (folder, windows) =
        (Folder::new(), |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let path = folder.file("my game.game", windows(RULES));
    let Some(studio) = Studio::start(&[&path]) else { return };
    let opened = studio.done("start", json!({}))["launch"]["saved"].clone();
    assert_eq!(opened["text"], RULES);
    let save = |over: &Json, text: &str| {
        studio.done(
            "save-work",
            json!({ "over": [over["id"], over["version"]], "name": "", "text": text }),
        )
    };
    let edited = RULES.replace("Mine", "Ours");
    let first = save(&opened, &edited);
    assert_eq!(
        (&first["conflict"], fs::read_to_string(&path).unwrap()),
        (&json!(false), windows(&edited))
    );

    fs::write(&path, "# from outside\n").unwrap();
    let second = save(&first["saved"], RULES);
    assert_eq!(
        (&second["conflict"], &second["saved"]["text"]),
        (&json!(true), &json!("# from outside\n"))
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), "# from outside\n");
}

#[test]
fn of_two_saves_over_one_version_only_one_is_written() {
    let Some(studio) = Studio::start(&[]) else { return };
    let saved = studio.done("save-work", json!({ "over": null, "name": "a", "text": RULES }));
    let over = json!([saved["saved"]["id"], saved["saved"]["version"]]);
    let save = |text| studio.done("save-work", json!({ "over": over, "name": "a", "text": text }));
    let (one, other) = thread::scope(|scope| {
        let (one, other) = (scope.spawn(|| save("# one")), save("# other"));
        (one.join().unwrap(), other)
    });
    assert_ne!(one["conflict"], other["conflict"]);
    assert_eq!(one["saved"]["text"], other["saved"]["text"]);
}

#[test]
fn a_game_without_rule_text_is_played_too() {
    let Some(studio) = Studio::start(&["native:connect4"]) else { return };
    let rules = studio.done("start", json!({}))["launch"]["rules"].clone();
    let shown =
        studio.done("position", at_start(rules, json!({ "at": 0, "steps": [], "turned": false })));
    let cell = |choice: &Json| {
        shown["picture"]["spots"][choice["cells"][0].as_u64().unwrap() as usize]["name"].clone()
    };
    let cells: Json = shown["choices"].as_array().unwrap().iter().map(cell).collect();
    assert_eq!(cells, json!(["a1", "b1", "c1", "d1", "e1", "f1", "g1"]));
}

#[test]
fn a_port_that_is_taken_is_an_error() {
    let Some(studio) = Studio::start(&[]) else { return };
    let port = studio.host.split_once(':').unwrap().1;
    failure(&["studio", "--no-open", "--port", port], 1, "another program has it");
}

#[test]
fn blocks_that_make_no_sense_are_refused() {
    let Some(studio) = Studio::start(&[]) else { return };
    let program = studio.done("read-blocks", json!({ "text": RULES }))["program"].clone();
    assert_eq!(studio.done("write-blocks", program.clone())["text"], RULES);
    for (pointer, wrong) in [
        ("/nodes/0/form", json!("nonsense")),
        ("/nodes/0/parts", json!([])),
        ("/nodes/0/parts/0/0/way", json!(7)),
        ("/stacks/0/0", json!(9999)),
    ] {
        let mut broken = program.clone();
        *broken.pointer_mut(pointer).unwrap() = wrong;
        studio.fails("write-blocks", broken, "block");
    }
    let long = format!("{RULES}{}", "def a = 1 + 2\n".repeat(3000));
    studio.fails("read-blocks", json!({ "text": long }), "the limit is 10000");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_stays_flat_over_a_thousand_compiles() {
    let Some(studio) = Studio::start(&[]) else { return };
    let kib_after = |numbers: std::ops::Range<u32>| -> u64 {
        for number in numbers {
            let text = format!("players A, B\nmove go {{ finish({number}) }}");
            let rules = json!({ "kind": "text", "name": "a", "text": text, "options": {} });
            studio.done("game", json!({ "rules": rules }));
        }
        let status = fs::read_to_string(format!("/proc/{}/status", studio.child.id())).unwrap();
        status.split("VmRSS:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
    };
    let (early, late) = (kib_after(0..200), kib_after(200..1000));
    // One page of code that is never freed would be 3,200 KiB.
    assert!(late < early + 2500, "{early} KiB grew to {late}");
}
