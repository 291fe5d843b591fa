//! The studio's server: the page, the guards round it, and calls that stop when their caller leaves.
//!
//! Internal: use the `plyground` program. This crate knows no game; an [`Api`] answers the page.

mod calls;
mod guard;
mod page;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Router, middleware};

pub use calls::{Api, Job, MOST_SEARCHES};
pub use page::missing;

/// The most bytes in a request.
pub const MOST_BYTES: usize = 8 << 20;

/// A server on loopback. Browsers may connect at once, and are answered when it runs.
pub struct Server {
    listener: TcpListener,
    guard: guard::Guard,
}

impl Server {
    /// Takes a port, or any free one for 0, and makes a token.
    pub fn bind(port: u16) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Server { guard: guard::Guard::new(listener.local_addr()?.port())?, listener })
    }

    /// The address of the page, with the token.
    pub fn url(&self) -> String {
        self.guard.url()
    }

    /// Serves until the process ends.
    pub fn run(self, api: impl Api) -> io::Result<()> {
        let routes = Router::new()
            .route("/", get(page::index))
            .route("/{file}", get(page::file))
            .route("/api/{route}", post(calls::call))
            .with_state(Arc::new(calls::Calls::new(api)))
            .layer(DefaultBodyLimit::max(MOST_BYTES))
            .layer(middleware::from_fn_with_state(Arc::new(self.guard), guard::check));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            // An answer comes in small pieces, which shouldn't wait for one another.
            let listener = tokio::net::TcpListener::from_std(self.listener)?
                .tap_io(|stream| drop(stream.set_nodelay(true)));
            axum::serve(listener, routes).await
        })
    }
}
