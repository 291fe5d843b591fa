//! Opens a game, and checks all that it says of itself.

use std::alloc::Layout;
use std::fmt;
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use plyground_core::{Context, Fault, Game, limits};

use super::call::{Call, with_stack};
use super::library::{self, Entry};
use super::state::{Form, Methods};
use super::{Opened, Plugin, PluginState};
use crate::abi::{PLY_FAULT, PLY_VERSION, PlyGame, PlyStateMethods};
use crate::items::{Facts, c_text, within};

/// The most bytes of stack for one call.
const LARGEST_STACK: i64 = 1 << 31;

/// Why a plug-in can't be loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PluginError(String);

impl fmt::Display for PluginError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for PluginError {}

impl Plugin {
    /// Loads the plug-in in a file, with values for its options.
    ///
    /// A plug-in is native code with all the rights of this program, so load only those that you
    /// would run.
    pub fn load(
        path: impl AsRef<Path>,
        options: &[(String, String)],
    ) -> Result<Plugin, PluginError> {
        let name = path.as_ref().display().to_string();
        // SAFETY: whoever names a plug-in trusts its code to keep to the ABI.
        unsafe {
            let entry = library::entry(path.as_ref()).map_err(|why| refusal(&name, &why))?;
            Plugin::from_entry(&name, entry, options)
        }
    }

    /// A plug-in that is part of this program.
    ///
    /// # Safety
    /// `entry` must keep to the ABI in its use of memory.
    #[doc(hidden)]
    pub unsafe fn from_entry(
        name: &str,
        entry: Entry,
        options: &[(String, String)],
    ) -> Result<Plugin, PluginError> {
        // SAFETY: the caller's promise.
        let plugin = unsafe { open(name, entry, options) }.map_err(|why| refusal(name, &why))?;
        plugin.get_ready().map_err(|fault| PluginError(fault.message))
    }

    fn get_ready(mut self) -> Result<Plugin, Fault> {
        self.facts = self.ask_facts()?;
        let mut start = self.start.clone();
        self.settle(&mut start, None)?;
        if start.mid_move {
            return Err(self.impossible("`mid_move`", "PLY_YES before the first move"));
        }
        self.view(&start);
        self.start = start;
        self.broken.take().map_or(Ok(self), Err)
    }
}

fn refusal(name: &str, why: &str) -> PluginError {
    PluginError(format!("can't load {name}: {why}"))
}

/// # Safety
/// `entry` must keep to the ABI in its use of memory.
unsafe fn open(name: &str, entry: Entry, options: &[(String, String)]) -> Result<Plugin, String> {
    // SAFETY: the caller's promise.
    let plugin = unsafe { entry() };
    // SAFETY: every version starts with its number.
    match unsafe { plugin.cast::<u32>().as_ref() }.ok_or("`plyground_plugin` gives NULL")? {
        0 => return Err("it gives the ABI version 0, which doesn't exist".into()),
        1..=PLY_VERSION => {}
        newer => {
            return Err(format!(
                "it was made for version {newer} of the plug-in ABI, and this Plyground knows only \
                 up to version {PLY_VERSION}; upgrade Plyground, or rebuild the plug-in"
            ));
        }
    }
    // SAFETY: its version is one that has these fields.
    let plugin = unsafe { &*plugin };
    let (size, known) = (plugin.game_size as usize, size_of::<PlyGame>());
    if size != known {
        return Err(format!("it gives the `game_size` {size}, but a PlyGame has {known} bytes"));
    }

    let cx = &mut Context::default();
    let mut call = Call::new(cx);
    call.said().options = options.iter().map(|(key, value)| (key.clone(), c_text(value))).collect();
    let open = plugin.open.ok_or("its `open` is NULL")?;
    // SAFETY: the host lasts for the call.
    let game = call.run(0, |host| unsafe { open(host) });
    // SAFETY: `open` gives null or a whole table.
    let Some(&table) = (unsafe { game.as_ref() }) else {
        return Err(match call.said().failure {
            Some(_) => call.fault(name, "`open`", PLY_FAULT.into()).message,
            None => "its `open` gives NULL without telling `fail` why".into(),
        });
    };
    let opened = Opened { game, close: table.close };
    check_options(options, &call.said().asked)?;

    let required = [
        ("to_move", table.to_move.is_some()),
        ("outcome", table.outcome.is_some()),
        ("actions", table.actions.is_some()),
        ("play", table.play.is_some()),
        ("start", table.start.is_some()),
    ];
    let missing = required.iter().find(|(_, present)| !present);
    let (None, Some(start)) = (missing, table.start) else {
        return Err(format!("its `{}` is NULL, but is required", missing.map_or("", |it| it.0)));
    };
    // SAFETY: the table is as the plug-in gave it.
    let form = Box::leak(Box::new(unsafe { form(&table) }.map_err(|it| format!("it gives {it}"))?));
    // SAFETY: `start` writes a state over as many bytes as the table asks for.
    let start = unsafe {
        PluginState::new(form, |bytes| with_stack(table.stack_size, || start(game, bytes)))
    };
    let (facts, broken, labels) = (Facts::default(), OnceLock::new(), Mutex::default());
    Ok(Plugin { name: name.into(), opened, table, facts, start, broken, labels })
}

fn check_options(options: &[(String, String)], asked: &[String]) -> Result<(), String> {
    match options.iter().find(|(name, _)| !asked.contains(name)) {
        None => Ok(()),
        Some((name, _)) if asked.is_empty() => Err(format!(
            "it has no options, so `{name}` can't be set; those of a rule file are fixed by \
             `plyground build`"
        )),
        Some((name, _)) => Err(format!("it has no option `{name}`; it has: {}", asked.join(", "))),
    }
}

/// # Safety
/// `state_methods` must be null or point to its struct.
unsafe fn form(table: &PlyGame) -> Result<Form, String> {
    let number = |bytes: usize| i64::try_from(bytes).unwrap_or(i64::MAX);
    within(number(table.stack_size), 0..=LARGEST_STACK, "`stack_size`")?;
    within(number(table.state_size), 1..=limits::BYTES_PER_STATE as i64, "`state_size`")?;
    let align = if table.state_align == 0 { 16 } else { table.state_align };
    let layout = (align.is_power_of_two() && align <= 4096)
        .then(|| Layout::from_size_align(table.state_size.next_multiple_of(8), align.max(8)).ok());
    let wrong = || format!("the `state_align` {align}, which is no power of two up to 4096");
    let layout = layout.flatten().ok_or_else(wrong)?;
    // SAFETY: the caller's promise.
    let methods = match unsafe { table.state_methods.as_ref() } {
        None => None,
        Some(&PlyStateMethods {
            copy: Some(copy),
            drop: Some(drop),
            equal: Some(equal),
            digest: Some(digest),
        }) => Some(Methods { copy, drop, equal, digest }),
        Some(_) => return Err("`state_methods` with a NULL among them".into()),
    };
    Ok(Form { layout, methods })
}
