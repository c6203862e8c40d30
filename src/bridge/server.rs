//! The listening socket, a thread for each open connection, and the bridge's entry in the registry.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::http::{self, Guard, Refusal};
use super::{Bridge, Context, Store, Tabs, actions, log};
use crate::command::{Answer, Code, Error, Request, Result};
use crate::deadline::Deadline;
use crate::host::Host;
use crate::sync::lock;
use crate::windows::{Entry, Project, Window, registry};
use crate::{VERSION, files};

const FIRST_PORT: u16 = 17373;
const PORT_CANDIDATES: u16 = 32;
const MOST_CONNECTIONS: usize = 128;
/// Beyond those, so many are told why they are not served. A client that is cut off without a word
/// takes the bridge for dead, and has it restarted.
const MOST_TURNED_AWAY: usize = 64;
/// With two threads waiting for connections, commands that come one at a time start no thread.
const WAITING_THREADS: usize = 2;
const REGISTRY_CHECK: Duration = Duration::from_millis(500);

pub struct Identity {
    pub id: String,
    pub project: Project,
    /// The first port to try.
    pub port: Option<u16>,
}

pub enum Farewell {
    /// The window closed in good order, so its project is forgotten.
    Closed,
    /// Another bridge may follow; until then, commands from its project fail.
    Interrupted,
}

pub struct Server(Arc<Shared>);

struct Shared {
    bridge: Bridge,
    guard: Guard,
    listener: TcpListener,
    waiting_threads: AtomicUsize,
    connections: AtomicUsize,
    last_used: Mutex<Instant>,
    /// Held while registering, so that no entry is written after the last one was removed.
    stopped: Mutex<bool>,
}

impl Server {
    /// Binds, registers and serves on threads of its own until the process ends.
    pub fn start(host: Arc<dyn Host>, identity: Identity) -> Result<Self> {
        return_large_buffers();
        let (listener, port) = bind(identity.port.unwrap_or(FIRST_PORT))?;
        let token = random_token()?;
        let (pid, version) = (std::process::id(), Some(VERSION.to_owned()));
        let entry = Some(Entry { port, pid, version, token: Some(token.clone()) });
        let window = Window { id: identity.id, project: identity.project, entry, live: true };
        let bridge = Bridge {
            host,
            store: Store::open(&window.id)?,
            tabs: Tabs::default(),
            prompts: Default::default(),
            runs: Default::default(),
            workspace: Default::default(),
            window,
        };
        let shared = Arc::new(Shared {
            bridge,
            guard: Guard { port, token },
            listener,
            waiting_threads: AtomicUsize::new(0),
            connections: AtomicUsize::new(0),
            last_used: Mutex::new(Instant::now()),
            stopped: Mutex::new(false),
        });

        let window = &shared.bridge.window;
        let newly_opened = matches!(registry::find(&window.id), Ok(None));
        // A window that only restarts its bridge has its tabs as they were, the closed ones too.
        shared.bridge.tabs.saved_current_checked.store(!newly_opened, Ordering::Relaxed);
        registry::register(window)?;
        shared.add_thread();
        let keeper = shared.clone();
        thread::spawn(move || {
            // Unpacked now, the engine does not hold up the first command.
            LazyLock::force(&crate::page::INSTALL);
            keeper.stay_registered();
        });
        // When all bridges restart at once, a nested project is without one for a moment.
        if newly_opened {
            registry::supersede(window)?;
        }
        // Only a hint, which nothing of ours reads.
        let _ = files::write_private(&files::state_path("port")?, format!("{port}\n").as_bytes());
        log::write(window, &format!("version {VERSION} listening on {port}"));
        Ok(Self(shared))
    }

    pub fn window(&self) -> &Window {
        &self.0.bridge.window
    }

    pub fn port(&self) -> u16 {
        self.0.guard.port
    }

    /// How long no command has run. Health checks do not count.
    pub fn idle_time(&self) -> Duration {
        match self.0.connections.load(Ordering::Relaxed) {
            0 => lock(&self.0.last_used).elapsed(),
            _ => Duration::ZERO,
        }
    }

    /// Leaves the registry, and gives the requests in flight a moment to report why they failed.
    pub fn stop(self, farewell: Farewell) -> Result<()> {
        *lock(&self.0.stopped) = true;
        log::write(self.window(), "stopping");
        let left = match farewell {
            Farewell::Closed => registry::forget(self.window()),
            Farewell::Interrupted => registry::remove(self.window()),
        };
        let deadline = Deadline::after(Duration::from_millis(250));
        while self.0.connections.load(Ordering::Relaxed) > 0 && !deadline.has_passed() {
            deadline.pause(Duration::from_millis(1))?;
        }
        left
    }
}

/// One of the capped number of connections, given back however its thread ends.
struct Slot<'a>(&'a AtomicUsize);

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Shared {
    /// If the system has no thread to give, connections wait until a busy one is free.
    fn add_thread(self: &Arc<Self>) {
        let shared = self.clone();
        let _ = thread::Builder::new().spawn(move || shared.accept());
    }

    /// Serves connections until enough other threads are waiting for them.
    fn accept(self: Arc<Self>) {
        let waiting = &self.waiting_threads;
        let join = |count| (count < WAITING_THREADS).then_some(count + 1);
        while waiting.fetch_update(Ordering::Relaxed, Ordering::Relaxed, join).is_ok() {
            let accepted = self.listener.accept();
            let was_last = waiting.fetch_sub(1, Ordering::Relaxed) == 1;
            let others = self.connections.fetch_add(1, Ordering::Relaxed);
            let _slot = Slot(&self.connections);
            let (Ok((stream, _)), true) = (accepted, others < MOST_CONNECTIONS + MOST_TURNED_AWAY)
            else {
                continue;
            };
            if was_last {
                self.add_thread();
            }
            match others {
                ..MOST_CONNECTIONS => self.serve(Arc::new(stream)),
                _ => http::refuse(&stream, Refusal::new(503, "the bridge is at its limit")),
            }
        }
    }

    fn serve(&self, stream: Arc<TcpStream>) {
        let _ = stream.set_nodelay(true);
        match self.guard.receive(&stream).and_then(parse_request) {
            Ok(request) => http::respond(&stream, 200, &self.run(request, stream.clone())),
            Err(refusal) => http::refuse(&stream, refusal),
        }
    }

    fn run(&self, request: Request, stream: Arc<TcpStream>) -> Result<Answer> {
        let is_health_check = matches!(request.command, crate::command::Command::Route(_));
        let client = Deadline::after(request.longest_time())
            .cancelled_when(move || http::has_hung_up(&stream));
        // A request can lie in the backlog of a stalled bridge for longer than its client waits.
        client.check_client()?;
        let context = Context::new(&self.bridge, request.options, client);
        let reply = catch_unwind(AssertUnwindSafe(|| actions::serve(&context, request.command)))
            .unwrap_or_else(|_| Err(Error::internal("the bridge panicked").after_acting()));
        if !is_health_check {
            *lock(&self.last_used) = Instant::now();
        }
        let notes = context.into_notes();
        match reply {
            Ok(reply) => Ok(Answer { reply, notes }),
            Err(mut error) => {
                if error.code.exit_code() == 5 {
                    log::write(&self.bridge.window, &format!("a command failed: {:?}", error.code));
                }
                notes.iter().for_each(|note| error.message.push_str(&format!("\n{note}")));
                Err(error)
            }
        }
    }

    /// An entry that a newer bridge of this window has replaced is left alone.
    fn stay_registered(&self) {
        let window = &self.bridge.window;
        loop {
            thread::sleep(REGISTRY_CHECK);
            let stopped = lock(&self.stopped);
            let registered =
                registry::find(&window.id).ok().flatten().and_then(|found| found.entry);
            if !*stopped && registered.is_none() && registry::register(window).is_ok() {
                log::write(window, "registered again");
            }
        }
    }
}

fn parse_request(body: Vec<u8>) -> std::result::Result<Request, Refusal> {
    let body =
        String::from_utf8(body).map_err(|_| Refusal::new(400, "the request is not UTF-8"))?;
    // The parser's own message could repeat a secret from the request.
    serde_json::from_str(&body).map_err(|cause| {
        Refusal::new(400, format!("the request is malformed at column {}", cause.column()))
    })
}

fn bind(first: u16) -> Result<(TcpListener, u16)> {
    let on = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    (first..=first.saturating_add(PORT_CANDIDATES - 1))
        .find_map(|port| on(port).ok())
        .map_or_else(|| on(0), Ok)
        .and_then(|listener| listener.local_addr().map(|address| (listener, address.port())))
        .map_err(|cause| {
            let message = format!("cannot listen on 127.0.0.1: {cause}");
            Error::new(Code::BridgeDown, message, "run `cursor-browser doctor`")
        })
}

/// Once glibc has freed a large block, it keeps later ones of that size in its heaps, and an idle
/// bridge would stay as large as its largest reply. A threshold that is set does not grow.
fn return_large_buffers() {
    // SAFETY: `mallopt` takes the allocator's lock, and changes only how later blocks are placed.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
    }
}

fn random_token() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}
