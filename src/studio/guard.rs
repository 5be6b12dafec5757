//! Who may use the server: only the page that was opened by the printed address.
//!
//! Any web page can make a browser send requests to this computer, and any local user can connect. The token keeps both
//! out. Host and Origin are checked as well, so that a leaked address is of no use to another site.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const REFUSAL: &str = "This is not the address of the studio that is running now.\n\
    Open the one that `fightlab studio` printed. Each start has a new one.\n";

/// With these, no answer is stored, framed or taken for another type, and no link passes the token on.
const HEADERS: [(&str, &str); 4] = [
    ("cache-control", "no-store"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

pub(super) struct Guard {
    pub token: String,
    port: u16,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self, getrandom::Error> {
        Ok(Self { token: format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?), port })
    }

    fn admits(&self, request: &Request) -> bool {
        let all = |name| request.headers().get_all(name).into_iter().map(HeaderValue::as_bytes);
        let is_own = |value: &[u8], scheme: &str| {
            ["127.0.0.1", "localhost"].iter().any(|name| {
                // A browser leaves out the usual port.
                value == format!("{scheme}{name}:{}", self.port).as_bytes()
                    || self.port == 80 && value == format!("{scheme}{name}").as_bytes()
            })
        };
        let mut pairs = request.uri().query().unwrap_or_default().split('&');
        let token = pairs.find_map(|pair| pair.strip_prefix("token=")).unwrap_or_default();
        // Every byte is compared, so that the time taken tells nothing.
        let differences =
            token.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        (token.len(), differences) == (self.token.len(), 0)
            && all(header::HOST).map(|host| is_own(host, "")).eq([true])
            && all(header::ORIGIN).all(|origin| is_own(origin, "http://"))
    }
}

pub(super) async fn check(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match guard.admits(&request) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, REFUSAL).into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
