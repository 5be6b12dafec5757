//! What the server refuses. Every request here goes to the test's own studio.

use std::net::TcpListener;

use serde_json::json;

use super::{DUEL, POWER, assert_refused, changes, open};
use crate::harness::*;

const MOVE: &str = r#"{ "do": "move", "name": "monsters.ogre.power", "value": 1 }"#;

#[test]
fn a_request_needs_the_token_and_the_studios_own_host_and_origin() {
    let project = Project::with(DUEL);
    let (mut studio, other) = (open(&project), open(&project));
    let (host, token) = (studio.host(), studio.query());
    assert!(host.starts_with("127.0.0.1:") && token.len() >= "?token=".len() + 32);
    let port = host.rsplit(':').next().unwrap();
    let own = format!("\r\nHost: {host}");
    let refused = [
        ("", own.clone()),
        ("?token=", own.clone()),
        (&token[..token.len() - 1], own.clone()),
        (other.query(), own.clone()),
        (token, String::new()),
        (token, format!("\r\nHost: example.test:{port}")),
        (token, format!("\r\nHost: {}", other.host())),
        (token, format!("{own}\r\nOrigin: http://example.test")),
        (token, format!("{own}\r\nOrigin: http://{}", other.host())),
        (token, format!("{own}\r\nOrigin: null")),
    ];
    for (query, headers) in refused {
        for route in ["GET /", "POST /status", "POST /act", "POST /ask", "GET /other"] {
            let head = format!("{route}{query} HTTP/1.1{headers}");
            assert_eq!(studio.request(&head, MOVE).0, 403, "{head}");
        }
    }
    for name in ["127.0.0.1", "localhost"] {
        let head =
            format!("GET /{token} HTTP/1.1\r\nHost: {name}:{port}\r\nOrigin: http://{name}:{port}");
        assert_eq!(studio.request(&head, "").0, 200);
    }
    assert!(changes(&mut studio).is_empty());
}

#[test]
fn it_serves_no_file_and_no_request_can_name_one() {
    let project = Project::with(DUEL);
    project.write("notes.txt", "mine");
    let (studio, before) = (open(&project), project.snapshot(""));
    let head =
        |start: &str| format!("{start}{} HTTP/1.1\r\nHost: {}", studio.query(), studio.host());
    for path in ["/notes.txt", "/fightlab.toml", "/results/../notes.txt"] {
        assert_eq!(studio.request(&head(&format!("GET {path}")), ""), (404, Vec::new()));
    }
    let save = r#"{ "do": "save", "revision": 1, "file": "notes.txt" }"#;
    assert_eq!(studio.request(&head("POST /act"), save).0, 422);
    // These keys would read other files, or ask for any amount of work.
    for name in ["extends", "rules", "fights", "max_rounds", "monsters.*.power"] {
        assert_refused(&studio, json!({ "do": "move", "name": name, "value": 1000 }), name);
    }
    assert_eq!(project.snapshot(""), before);
}

#[test]
fn a_requests_size_and_work_are_limited() {
    let endless = DUEL.replace("1200", "1e8").replace("800", "1e9");
    let project =
        Project::with(&format!("max_rounds = 100_000\n{}", endless.replace("20_000", "1")));
    let mut studio = open(&project);
    let head = format!("POST /act{} HTTP/1.1\r\nHost: {}", studio.query(), studio.host());
    assert_eq!(studio.request(&head, &format!("{MOVE}{}", " ".repeat(1 << 20))).0, 413);
    assert_eq!(studio.request(&head, "{").0, 400);
    assert!(changes(&mut studio).is_empty());

    let fight = studio
        .json("ask", json!({ "for": "fight", "matchup": 0, "fight": { "number": u64::MAX } }));
    assert_eq!(fight["steps"].as_array().unwrap().len(), 5000);
    assert!(studio.json("ask", json!({ "for": "detail", "matchup": 1 }))["error"].is_string());
    let found = studio.act(json!({ "do": "search", "words": "." }));
    assert!(found["sliders"].as_array().unwrap().len() == 40 && found["more"].as_u64() > Some(0));

    project.write("fightlab.toml", &crowd(101));
    let status = studio.until(|status| status["load_error"].is_string());
    assert!(status["load_error"].as_str().unwrap().contains("10,201 matchups"));
    studio.slide(POWER, 1.0);
}

#[test]
fn a_port_that_is_taken_is_an_error() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    Project::with(DUEL).refuses(&format!("studio --no-open --port {port}"), "cannot listen on");
}

#[test]
#[cfg(target_os = "linux")]
fn it_listens_on_the_loopback_address_alone() {
    let project = Project::with(DUEL);
    let studio = open(&project);
    let port: u16 = studio.host().rsplit(':').next().unwrap().parse().unwrap();
    let tables = ["tcp", "tcp6"].map(|table| std::fs::read_to_string(format!("/proc/net/{table}")));
    let lines = tables.iter().flatten().flat_map(|table| table.lines());
    let sockets = lines.map(|line| Vec::from_iter(line.split_whitespace()));
    // The state 0A is listening.
    let own = sockets.filter(|it| it[3] == "0A" && it[1].ends_with(&format!(":{port:04X}")));
    assert_eq!(Vec::from_iter(own.map(|it| it[1])), [format!("0100007F:{port:04X}")]);
}
