//! Shell completions, from the table. Every word in them is one of ours and needs no quoting.

use crate::command::{GLOBAL_PARAMS, Kind, Param, Place, Spec, specs};

pub fn script(shell: &str) -> String {
    let commands = specs().map(|spec| spec.name).collect::<Vec<_>>().join(" ");
    let flags = offered(GLOBAL_PARAMS.iter());
    let rows = |row: fn(Vec<&str>, String) -> String| -> String {
        specs().map(|spec| row(names(spec), offered(spec.all_params()))).collect()
    };
    match shell {
        "fish" => {
            let rows = rows(|names, words| {
                let condition = format!("__fish_seen_subcommand_from {}", names.join(" "));
                format!("complete -c cursor-browser -n '{condition}' -a '{words}'\n")
            });
            format!(
                "{rows}complete -c cursor-browser -f -n __fish_use_subcommand -a '{commands}'\n\
                 complete -c cursor-browser -a '{flags}'"
            )
        }
        "powershell" => {
            let rows = rows(|names, words| {
                names.iter().map(|name| format!("    '{name}' = '{words}'\n")).collect()
            });
            format!(
                "Register-ArgumentCompleter -Native -CommandName cursor-browser -ScriptBlock {{\n  \
                 param($typed, $line)\n  $offers = @{{\n{rows}  }}\n  \
                 $command = $line.CommandElements | ForEach-Object {{ \"$_\" }} |\n    \
                 Where-Object {{ $_ -ne $typed -and $offers.ContainsKey($_) }} | Select-Object -First 1\n  \
                 $words = if ($command) {{ $offers[$command] }} else {{ '{commands}' }}\n  \
                 -split \"$words {flags}\" | Where-Object {{ $_.StartsWith($typed) }}\n}}"
            )
        }
        _ => {
            let rows = rows(|names, words| {
                format!("      {}) words='{words}'; break ;;\n", names.join("|"))
            });
            let prelude =
                if shell == "zsh" { "autoload -U bashcompinit && bashcompinit\n" } else { "" };
            format!(
                "{prelude}_cursor_browser() {{\n  local word words='{commands}'\n  \
                 for word in \"${{COMP_WORDS[@]:0:$COMP_CWORD}}\"; do\n    case $word in\n{rows}    \
                 esac\n  done\n  \
                 COMPREPLY=($(compgen -W \"$words {flags}\" -- \"${{COMP_WORDS[COMP_CWORD]}}\"))\n}}\n\
                 complete -o default -F _cursor_browser cursor-browser"
            )
        }
    }
}

fn names(spec: &Spec) -> Vec<&'static str> {
    [spec.name].into_iter().chain(spec.aliases.iter().copied()).collect()
}

fn offered<'a>(params: impl Iterator<Item = &'a Param>) -> String {
    let words = params.filter_map(|param| match (param.place, param.kind) {
        (Place::Flag, _) => Some(format!("--{}", param.name)),
        (_, Kind::Choice(choices)) => Some(choices.join(" ")),
        _ => None,
    });
    words.collect::<Vec<_>>().join(" ")
}
