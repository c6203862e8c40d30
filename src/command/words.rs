//! From the words of a command line to an invocation.

use lexopt::{Arg, ValueExt};

use super::{
    Args, Error, GLOBAL_PARAMS, Invocation, Kind, Param, Place, Result, Spec, Surroundings,
    closest, find_spec,
};

#[cfg(test)]
pub(crate) mod tests;

pub enum Parsed {
    Help(Option<&'static Spec>),
    Version,
    Run(Box<Invocation>),
}

/// Flags may stand anywhere, and `--` ends them.
pub fn parse(words: &[String], surroundings: &dyn Surroundings) -> Result<Parsed> {
    let command = find_command(words)?;
    let spec = command.map(|(_, spec)| spec);
    let rest = words.iter().enumerate().filter(|(at, _)| command.is_none_or(|(own, _)| own != *at));
    // The error of a step in a batch comes with the usage of its own command.
    let with_usage = |error: Error| match spec {
        Some(spec) if error.code == super::Code::Usage && !error.next.contains("(usage: ") => {
            let next = format!("{} (usage: cursor-browser {})", error.next, spec.synopsis());
            error.with_next(next)
        }
        _ => error,
    };

    let mut args = Args::new(surroundings);
    let bare = read_flags(rest.map(|(_, word)| word), spec, &mut args).map_err(with_usage)?;
    match spec {
        _ if args.switch("version") => Ok(Parsed::Version),
        Some(spec) if !args.switch("help") => place_bare_words(spec, bare, &mut args)
            .and_then(|()| Invocation::new(spec, args))
            .map(|invocation| Parsed::Run(Box::new(invocation)))
            .map_err(with_usage),
        _ => Ok(Parsed::Help(spec)),
    }
}

/// Splits a line as a shell would, expanding nothing. `#save` is a selector here: only `# ` starts
/// a comment.
pub fn split(line: &str) -> Result<Vec<String>> {
    let hidden = line.replace('#', "\0").replace("\0 ", "# ");
    let words = shlex::split(&hidden).filter(|_| !line.contains('\0'));
    let words = words.ok_or_else(|| Error::usage("a quote is not closed", "close or escape it"))?;
    Ok(words.iter().map(|word| word.replace('\0', "#")).collect())
}

/// Whether a switch was given. This holds even where the line as a whole is wrong.
pub fn has_switch(words: &[String], switch: &str) -> bool {
    words.iter().take_while(|word| *word != "--").any(|word| word == switch)
}

/// The command is the first word that is neither a flag nor a flag's value. Which flags take a value
/// depends on the command, so a word after an unknown flag is tried both ways. `--site`
/// stands for its command, whose position is then past the last word.
pub fn find_command(words: &[String]) -> Result<Option<(usize, &'static Spec)>> {
    let mut flags = words.iter().take_while(|word| *word != "--");
    if flags.any(|word| word == "--site" || word.starts_with("--site=")) {
        return Ok(Some((words.len(), find_spec("site")?)));
    }
    let mut flag: Option<&str> = None;
    // A command after a flag that it does not have: it is that flag's value, or the flag is wrong.
    let mut doubtful = None;
    for (at, word) in words.iter().enumerate() {
        let previous = flag.take();
        let takes_value = |spec| {
            let param = previous.and_then(|flag| match flag.strip_prefix("--") {
                Some(long) => find_flag(spec, &Arg::Long(long)),
                None => find_flag(spec, &Arg::Short(flag.chars().last()?)),
            });
            param.map(|param| param.kind != Kind::Switch)
        };
        if takes_value(None) == Some(true) {
            continue;
        }
        if word.starts_with('-') && word.len() > 1 {
            flag = (!word.contains('=') && word != "--").then_some(word);
            continue;
        }
        if previous.is_none() || takes_value(None).is_some() {
            return find_spec(word)
                .map(|spec| Some((at, spec)))
                .or_else(|e| doubtful.map(Some).ok_or(e));
        }
        match find_spec(word).map(|spec| (spec, takes_value(Some(spec)))) {
            Ok((spec, Some(false))) => return Ok(Some((at, spec))),
            Ok((spec, None)) => doubtful = doubtful.or(Some((at, spec))),
            _ => {}
        }
    }
    Ok(doubtful)
}

fn params(spec: Option<&Spec>) -> impl Iterator<Item = &'static Param> {
    spec.into_iter().flat_map(Spec::all_params).chain(GLOBAL_PARAMS)
}

fn find_flag(spec: Option<&Spec>, flag: &Arg) -> Option<&'static Param> {
    params(spec).find(|param| match flag {
        Arg::Long(name) => param.is_called(name),
        Arg::Short(letter) => param.short == Some(*letter),
        Arg::Value(_) => false,
    })
}

/// Puts the flags into `args` and returns the other words.
fn read_flags<'a>(
    words: impl Iterator<Item = &'a String>,
    spec: Option<&Spec>,
    args: &mut Args,
) -> Result<Vec<String>> {
    let malformed = |error: lexopt::Error| Error::usage(error.to_string(), "correct the flag");
    let mut parser = lexopt::Parser::from_args(words);
    let mut bare = Vec::new();
    loop {
        let unflagged = |word: &std::ffi::OsStr| word.to_str().is_some_and(only_looks_like_a_flag);
        if let Some(word) = parser.try_raw_args().and_then(|mut raw| raw.next_if(unflagged)) {
            bare.push(word.string().map_err(malformed)?);
            continue;
        }
        match parser.next().map_err(malformed)? {
            None => return Ok(bare),
            Some(Arg::Value(word)) => bare.push(word.string().map_err(malformed)?),
            Some(flag) => {
                let param = find_flag(spec, &flag).ok_or_else(|| unknown_flag(spec, &flag))?;
                let text = match param.kind {
                    Kind::Switch => String::new(),
                    _ => parser.value().and_then(ValueExt::string).map_err(malformed)?,
                };
                args.push(param, text)?;
            }
        }
    }
}

/// A negative number or a list item, such as `-12.5` or `- milk`.
fn only_looks_like_a_flag(word: &str) -> bool {
    let after_dash = word.strip_prefix('-').and_then(|rest| rest.chars().next());
    after_dash.is_some_and(|next| next.is_ascii_digit() || matches!(next, '.' | ' '))
}

fn unknown_flag(spec: Option<&Spec>, flag: &Arg) -> Error {
    let (typed, guess) = match flag {
        Arg::Long(name) => (format!("--{name}"), closest(name, params(spec).map(|p| p.name))),
        Arg::Short(letter) => (format!("-{letter}"), None),
        Arg::Value(_) => unreachable!("values are not flags"),
    };
    let next = match guess {
        Some(guess) => format!("did you mean --{guess}?"),
        None => "see --help; put `--` before text that starts with a dash".to_owned(),
    };
    Error::usage(format!("unknown flag {typed}"), next)
}

fn place_bare_words(spec: &Spec, bare: Vec<String>, args: &mut Args) -> Result<()> {
    let mut bare = bare.into_iter();
    for param in spec.params.iter().filter(|param| param.place != Place::Flag) {
        let wanted = match param.kind {
            Kind::List => usize::MAX,
            _ => usize::from(!args.has(param.name)),
        };
        bare.by_ref().take(wanted).try_for_each(|word| args.push(param, word))?;
    }
    // The words are not repeated: they may be the rest of an unquoted secret.
    match bare.len() {
        0 => Ok(()),
        extra => Err(Error::usage(
            format!("`{}` got {extra} more than its arguments", spec.name),
            "quote text that holds spaces",
        )),
    }
}
