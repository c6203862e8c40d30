//! The MCP server. A thread reads lines, a thread for each call does its work, and the loop here
//! owns all state and is the only writer, so pings and cancellations get through during a wait.

mod arguments;
mod confinement;
mod content;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod message;
mod names;
mod protocol;
mod queue;
mod runner;
mod tools;

use std::cell::RefCell;
use std::io::{self, BufRead, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

#[cfg(any(test, fuzzing))]
pub use self::fuzz::understands;
use self::message::{Fault, Line, Message};
use self::protocol::Meaning;
use self::queue::{Queue, Start, Ticket};
use self::runner::Runner;
use crate::command::Invocation;
use crate::command::agents::ToolList;

const LONGEST_LINE: u64 = 16 << 20;
/// How often the loop looks at the clock while calls are in flight.
const TICK: Duration = Duration::from_millis(100);

enum Event {
    Line(Line),
    EndOfInput,
    Done(Ticket, Result<Value, Fault>),
}

/// The responses to a batch, which go out together once nothing else holds this.
type Batch = Rc<RefCell<Vec<Value>>>;

struct Server {
    list: ToolList,
    runner: Arc<Runner>,
    queue: Queue<Option<Batch>>,
    events: SyncSender<Event>,
}

/// Serves until the client goes. The global flags in `started_as` are defaults for every call.
pub fn serve(list: ToolList, started_as: &Invocation) {
    // No buffer: a client that floods us waits, and costs no memory.
    let (events, inbox) = mpsc::sync_channel(0);
    let from_reader = events.clone();
    thread::spawn(move || read_lines(&mut io::stdin().lock(), &from_reader));
    let runner = Arc::new(Runner::new(started_as));
    let mut server = Server { list, runner, queue: Queue::default(), events };

    let mut ended = None;
    while !ended.is_some_and(|since| server.queue.is_done_with(since)) {
        let event = match server.queue.is_empty() {
            true => inbox.recv().ok(),
            false => inbox.recv_timeout(TICK).ok(),
        };
        if matches!(event, Some(Event::EndOfInput)) {
            ended = Some(Instant::now());
        }
        // A write fails only when the client has gone.
        if server.step(event).is_err() {
            break;
        }
    }
}

fn read_lines(input: &mut impl BufRead, events: &SyncSender<Event>) {
    loop {
        let mut bytes = Vec::new();
        let Ok(1..) = input.take(LONGEST_LINE + 1).read_until(b'\n', &mut bytes) else { break };
        let too_long = bytes.len() as u64 > LONGEST_LINE && !bytes.ends_with(b"\n");
        let line = if too_long {
            let fault = Fault::new(Fault::BAD_REQUEST, "the line is over 16 MiB");
            Line::One(Message::Invalid { id: Value::Null, fault })
        } else {
            message::parse(&bytes)
        };
        if events.send(Event::Line(line)).is_err() || too_long && input.skip_until(b'\n').is_err() {
            break;
        }
    }
    let _ = events.send(Event::EndOfInput);
}

impl Server {
    fn step(&mut self, event: Option<Event>) -> io::Result<()> {
        match event {
            Some(Event::Line(Line::One(message))) => self.take(message, None)?,
            Some(Event::Line(Line::Batch(messages))) => {
                let batch = Batch::default();
                messages.into_iter().try_for_each(|one| self.take(one, Some(batch.clone())))?;
                release(Some(batch))?;
            }
            Some(Event::Done(ticket, outcome)) => {
                if let Some((id, batch)) = self.queue.finish(ticket) {
                    respond(id, outcome, batch)?;
                }
            }
            Some(Event::EndOfInput) | None => {}
        }
        self.queue.start_ready().into_iter().for_each(|start| self.run(start));
        self.queue.progress().iter().try_for_each(write)
    }

    fn take(&mut self, message: Message, batch: Option<Batch>) -> io::Result<()> {
        let (id, method, params) = match message {
            Message::Request { id, method, params } => (id, method, params),
            Message::Invalid { id, fault } => return respond(id, Err(fault), batch),
            Message::Cancel { id } => return release(self.queue.cancel(&id).flatten()),
            Message::Ignored => return Ok(()),
        };
        let outcome = match protocol::interpret(&method, params, self.list) {
            Ok(Meaning::Call(call)) => match self.queue.admit(&id) {
                Ok(()) => {
                    self.queue.push(id, call, batch);
                    return Ok(());
                }
                Err(fault) => Err(fault),
            },
            Ok(Meaning::Answer(result)) => Ok(result),
            Err(fault) => Err(fault),
        };
        respond(id, outcome, batch)
    }

    fn run(&self, Start { ticket, call, client }: Start) {
        let (runner, events) = (self.runner.clone(), self.events.clone());
        thread::spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| runner.run(call, client)))
                .map_err(|_| Fault::new(Fault::INTERNAL, "the call panicked; see standard error"));
            let _ = events.send(Event::Done(ticket, outcome));
        });
    }
}

fn respond(id: Value, outcome: Result<Value, Fault>, batch: Option<Batch>) -> io::Result<()> {
    let response = message::response(id, outcome);
    match &batch {
        Some(responses) => responses.borrow_mut().push(response),
        None => write(&response)?,
    }
    release(batch)
}

fn release(batch: Option<Batch>) -> io::Result<()> {
    match batch.and_then(Rc::into_inner).map(RefCell::into_inner) {
        Some(responses) if !responses.is_empty() => write(&responses.into()),
        _ => Ok(()),
    }
}

fn write(message: &Value) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    io::stdout().lock().write_all(&line)
}
