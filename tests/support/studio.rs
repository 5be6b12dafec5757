//! A running `fightlab studio`, and the requests that its page would make. The benchmarks use it too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Studio {
    pub child: Child,
    /// This is the first line of standard output.
    pub address: String,
    /// These two are from the last answer that had one.
    pub status: Value,
    pub model: Value,
}

impl Studio {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address, status: Value::Null, model: Value::Null }
    }

    /// Gives `127.0.0.1:PORT`.
    pub fn host(&self) -> &str {
        self.address.split('/').nth(2).unwrap()
    }

    /// Gives `?token=…`.
    pub fn query(&self) -> &str {
        self.address.rsplit('/').next().unwrap()
    }

    /// `head` has the request's first line and any headers. Gives the status code and the body.
    pub fn request(&self, head: &str, body: &str) -> (u16, Vec<u8>) {
        let mut stream = TcpStream::connect(self.host()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let rest = "Connection: close\r\nContent-Type: application/json\r\nContent-Length:";
        // A server that refuses a request need not read all of it.
        _ = stream.write_all(format!("{head}\r\n{rest} {}\r\n\r\n{body}", body.len()).as_bytes());
        let mut answer = Vec::new();
        _ = stream.read_to_end(&mut answer);
        let end = answer.windows(4).position(|bytes| bytes == b"\r\n\r\n").expect("no answer");
        (str::from_utf8(&answer[9..12]).unwrap().parse().unwrap(), answer.split_off(end + 4))
    }

    #[track_caller]
    pub fn post(&self, route: &str, body: Value) -> Vec<u8> {
        let head = format!("POST /{route}{} HTTP/1.1\r\nHost: {}", self.query(), self.host());
        let (code, answer) = self.request(&head, &body.to_string());
        assert_eq!(code, 200, "{body}: {}", String::from_utf8_lossy(&answer));
        answer
    }

    #[track_caller]
    pub fn json(&self, route: &str, body: Value) -> Value {
        serde_json::from_slice(&self.post(route, body)).unwrap()
    }

    #[track_caller]
    pub fn act(&self, action: Value) -> Value {
        let answer = self.json("act", action);
        assert!(answer["error"].is_null(), "{}", answer["error"]);
        answer
    }

    /// Gives the revision that the move makes.
    #[track_caller]
    pub fn slide(&self, name: &str, value: f64) -> Value {
        self.act(json!({ "do": "move", "name": name, "value": value }))["revision"].take()
    }

    /// Follows the status, from the present one on, until this holds of it.
    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Value) -> bool) -> &Value {
        let (started, mut version) = (Instant::now(), 0);
        loop {
            let picture = self.status["picture"]["number"].as_u64().unwrap_or(0);
            let mut answer = self.json("status", json!({ "version": version, "picture": picture }));
            self.status = answer["status"].take();
            if !answer["model"].is_null() {
                self.model = answer["model"].take();
            }
            if holds(&self.status) {
                return &self.status;
            }
            assert!(started.elapsed() < PATIENCE, "{}", self.status);
            version = self.status["version"].as_u64().unwrap();
        }
    }

    /// Waits for the exact picture of the present values.
    #[track_caller]
    pub fn settled(&mut self) -> &Value {
        self.until(|status| {
            let picture = &status["picture"];
            picture["revision"] == status["revision"] && picture["rough_fights"].is_null()
        })
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
