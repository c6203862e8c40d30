//! Finds a Chromium-based browser on this machine.

use std::env;
use std::path::PathBuf;

use crate::command::{Code, Error, Result};

const BROWSER_VARIABLE: &str = "CURSOR_BROWSER_BROWSER";

struct Brand {
    name: &'static str,
    /// Names on `PATH`, and absolute paths on Linux.
    programs: &'static [&'static str],
    /// Names both the bundle and the executable in it.
    mac_application: &'static str,
    /// Under Program Files or the user's local application data.
    windows_path: &'static str,
}

/// In order of preference.
const BRANDS: &[Brand] = &[
    Brand {
        name: "chrome",
        programs: &["google-chrome", "google-chrome-stable", "chrome", "/opt/google/chrome/chrome"],
        mac_application: "Google Chrome",
        windows_path: r"Google\Chrome\Application\chrome.exe",
    },
    Brand {
        name: "chromium",
        programs: &["chromium", "chromium-browser", "/usr/bin/chromium", "/snap/bin/chromium"],
        mac_application: "Chromium",
        windows_path: r"Chromium\Application\chrome.exe",
    },
    Brand {
        name: "edge",
        programs: &["microsoft-edge", "microsoft-edge-stable", "/opt/microsoft/msedge/msedge"],
        mac_application: "Microsoft Edge",
        windows_path: r"Microsoft\Edge\Application\msedge.exe",
    },
    Brand {
        name: "brave",
        programs: &["brave-browser", "brave", "/opt/brave.com/brave/brave"],
        mac_application: "Brave Browser",
        windows_path: r"BraveSoftware\Brave-Browser\Application\brave.exe",
    },
    Brand {
        name: "comet",
        programs: &[],
        mac_application: "Comet",
        windows_path: r"Perplexity\Comet\Application\comet.exe",
    },
];

impl Brand {
    fn find(&self) -> Option<PathBuf> {
        let on_path = self.programs.iter().find_map(|program| which::which(program).ok());
        on_path.or_else(|| self.usual_places().into_iter().find(|path| path.is_file()))
    }

    fn usual_places(&self) -> Vec<PathBuf> {
        if cfg!(windows) {
            let roots = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].map(env::var_os);
            roots.iter().flatten().map(|root| PathBuf::from(root).join(self.windows_path)).collect()
        } else if cfg!(target_os = "macos") {
            let path = format!("Applications/{0}.app/Contents/MacOS/{0}", self.mac_application);
            let roots = [Some(PathBuf::from("/")), home::home_dir()];
            roots.iter().flatten().map(|root| root.join(&path)).collect()
        } else {
            Vec::new()
        }
    }
}

/// The executable for `choice`, a brand or a path. Without one, that of `CURSOR_BROWSER_BROWSER`
/// or else the first browser found.
pub fn find_browser(choice: Option<&str>) -> Result<PathBuf> {
    let configured = env::var(BROWSER_VARIABLE).ok().filter(|value| !value.is_empty());
    let Some(choice) = choice.or(configured.as_deref()) else {
        let found = BRANDS.iter().find_map(Brand::find);
        return found.ok_or_else(|| missing("found no Chrome, Chromium, Edge, Brave or Comet"));
    };
    match BRANDS.iter().find(|brand| brand.name.eq_ignore_ascii_case(choice)) {
        Some(brand) => brand.find().ok_or_else(|| missing(format!("{choice} is not installed"))),
        None => which::which(choice).map_err(|_| {
            missing(format!(
                "the browser {choice:?} is neither an executable file nor one of chrome, \
                 chromium, edge, brave and comet"
            ))
        }),
    }
}

fn missing(message: impl Into<String>) -> Error {
    let next =
        format!("install one, or name it with `launch --browser PATH` or {BROWSER_VARIABLE}");
    Error::new(Code::NoBrowser, message, next)
}
