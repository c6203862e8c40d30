//! The command line of a browser that we launch.

use std::ffi::OsString;
use std::path::Path;

use crate::command::{Error, Result};

const EXTRA_VARIABLE: &str = "CURSOR_BROWSER_BROWSER_ARGS";
const DISABLE_FEATURES: &str = "--disable-features=";

const ALWAYS: &[&str] = &[
    "--remote-debugging-pipe",
    // We open the tabs, and the browser outlives its last window so that we can save its cookies.
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    "--hide-crash-restore-bubble",
    "--allow-pre-commit-input",
    "--disable-hang-monitor",
    "--disable-prompt-on-repost",
    // On Windows a browser that starts itself anew loses our pipes. Edge does so in compatibility
    // mode, and all do to shed an administrator's rights.
    "--edge-skip-compat-layer-relaunch",
    "--do-not-de-elevate",
    // The system's keychain would prompt, and may differ between a desktop and a headless run.
    "--password-store=basic",
    "--use-mock-keychain",
    // Tabs behind others run at full speed.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    // No traffic but the pages' own.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-sync",
    "--metrics-recording-only",
    "--no-pings",
    // These two services ignore the flags above, so they get an address that is on no network.
    "--component-updater=url-source=data:",
    r#"--gaia-config-contents={"urls":{"list_accounts_url":{"url":"data:,"}}}"#,
];

/// The window's frame takes 87 pixels on Linux, so there the viewport needs no correcting.
const HEADLESS: &[&str] = &["--headless", "--window-size=1280,807", "--mute-audio"];

const UNWANTED_FEATURES: &[&str] = &[
    // These call home.
    "AimEnabled",
    "AimServerEligibilityEnabled",
    "AutofillServerCommunication",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "Translate",
    // These start renderers for the browser's own toolbar, which compete with the first page.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
    // With this, the cookies go out of reach with the last window.
    "DestroyProfileOnBrowserClose",
    // With this, every task that follows real input waits for a frame.
    "DeferRendererTasksAfterInput",
    // With this, a new page takes no input until it has painted.
    "PaintHolding",
];

/// The user's own flags, from `CURSOR_BROWSER_BROWSER_ARGS`.
pub fn extra_flags() -> Result<Vec<String>> {
    shlex::split(&std::env::var(EXTRA_VARIABLE).unwrap_or_default()).ok_or_else(|| {
        Error::usage(format!("{EXTRA_VARIABLE} has an unclosed quote"), "quote it as in a shell")
    })
}

pub fn flags(profile: &Path, headed: bool, extra: &[String]) -> Vec<OsString> {
    let mut profile_flag = OsString::from("--user-data-dir=");
    profile_flag.push(profile);
    let mut flags = vec![profile_flag];
    flags.extend(ALWAYS.iter().map(OsString::from));
    if !headed {
        flags.extend(HEADLESS.iter().map(OsString::from));
    }
    // Of two such flags the browser takes only the last, so the user's list joins ours.
    let mut unwanted = UNWANTED_FEATURES.to_vec();
    for flag in extra {
        match flag.strip_prefix(DISABLE_FEATURES) {
            Some(features) => unwanted.push(features),
            None => flags.push(flag.into()),
        }
    }
    flags.push(format!("{DISABLE_FEATURES}{}", unwanted.join(",")).into());
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_disabled_features_join_ours() {
        let extra = ["--disable-features=Mine".to_owned(), "--lang=de".to_owned()];
        let flags = flags(Path::new("profile"), false, &extra);
        let flags: Vec<_> = flags.iter().map(|flag| flag.to_str().unwrap()).collect();
        let lists: Vec<_> = flags.iter().filter(|it| it.starts_with(DISABLE_FEATURES)).collect();
        assert_eq!(lists.len(), 1);
        assert!(lists[0].contains("Translate") && lists[0].ends_with(",Mine"));
        assert!(flags.contains(&"--lang=de"));
    }
}
