//! What we know of a browser's tabs, and of the frames that run in a process of their own.

use super::dialogs::Dialogs;
use super::input_lock::InputLock;
use super::network::Exchanges;

/// Enough of the browser's own id to tell tabs apart, at the cost of few tokens.
const SHORT_ID: usize = 6;

pub struct Tab {
    pub id: String,
    /// The browser's id for the tab, which is also that of its top frame.
    pub target: String,
    /// Set while we are attached. In a person's browser that is only to our own and claimed tabs.
    pub session: Option<String>,
    pub crashed: bool,
    /// Its document has loaded while we listened, and has had no frame.
    pub frameless: bool,
    pub frames: Vec<RemoteFrame>,
    pub dialogs: Dialogs,
    pub input_lock: InputLock,
    pub exchanges: Exchanges,
}

pub struct RemoteFrame {
    pub id: String,
    pub session: String,
}

impl Tab {
    /// Its own session and those of its frames.
    pub fn sessions(&self) -> impl Iterator<Item = &str> {
        self.session.as_deref().into_iter().chain(self.frames.iter().map(|it| it.session.as_str()))
    }

    pub fn holds_frame(&self, frame: &str) -> bool {
        self.target == frame || self.frames.iter().any(|it| it.id == frame)
    }
}

/// In the order of their opening.
#[derive(Default)]
pub struct Tabs(pub Vec<Tab>);

impl Tabs {
    /// The tab for one of the browser's ids, added if it is new.
    pub fn admit(&mut self, target: &str) -> &mut Tab {
        let index = self.0.iter().position(|tab| tab.target == target).unwrap_or_else(|| {
            self.0.push(Tab {
                id: self.unused_id(target),
                target: target.to_owned(),
                session: None,
                crashed: false,
                frameless: false,
                frames: Vec::new(),
                dialogs: Dialogs::default(),
                input_lock: InputLock::default(),
                exchanges: Exchanges::default(),
            });
            self.0.len() - 1
        });
        &mut self.0[index]
    }

    fn unused_id(&self, target: &str) -> String {
        let full = target.to_lowercase();
        let short = full.get(..SHORT_ID).filter(|short| self.0.iter().all(|tab| tab.id != *short));
        short.unwrap_or(&full).to_owned()
    }

    pub fn by_id(&mut self, id: &str) -> Option<&mut Tab> {
        self.0.iter_mut().find(|tab| tab.id == id)
    }

    pub fn by_target(&mut self, target: &str) -> Option<&mut Tab> {
        self.0.iter_mut().find(|tab| tab.target == target)
    }

    /// The tab that a session belongs to, as its own or as one of its frames'.
    pub fn by_session(&mut self, session: &str) -> Option<&mut Tab> {
        self.0.iter_mut().find(|tab| tab.sessions().any(|own| own == session))
    }

    pub fn remove(&mut self, target: &str) -> Option<Tab> {
        let index = self.0.iter().position(|tab| tab.target == target)?;
        Some(self.0.remove(index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_short_stable_and_distinct() {
        let mut tabs = Tabs::default();
        assert_eq!(tabs.admit("ABCDEF01").id, "abcdef");
        assert_eq!(tabs.admit("ABCDEF02").id, "abcdef02");
        assert_eq!(tabs.admit("ABCDEF01").id, "abcdef");
        assert_eq!(tabs.0.len(), 2);
    }
}
