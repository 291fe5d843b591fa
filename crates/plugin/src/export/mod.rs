//! Any Rust [`Game`] behind the ABI.

mod answers;
mod functions;
mod numbering;
mod states;
mod workspace;

use std::any::Any;
use std::ffi::c_void;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, OnceLock};

use plyground_core::{Context, Fault, Game, Info};
use thread_local::ThreadLocal;

use crate::abi::{PLY_FAULT, PLY_VERSION, PlyGame, PlyHost, PlyPlugin, PlyServices};
use crate::items::{Item, Writer, c_text, read_text};
use numbering::Numbering;
use workspace::Workspace;

/// Makes a `cdylib` crate a plug-in. Give it the game, or a closure from [`PluginOptions`] to a
/// `Result` with the game.
///
/// A panic in the game becomes a fault.
///
/// ```
/// # use plyground_core::{Checked, Context, Game, Payoff, Played, Player};
/// # use plyground_plugin::export_plugin;
/// # struct Nim { pile: u8 }
/// # impl Game for Nim {
/// #     type State = (u8, Player);
/// #     type Action = u8;
/// #     fn start(&self) -> (u8, Player) { (self.pile, Player::First) }
/// #     fn to_move(&self, state: &(u8, Player)) -> Player { state.1 }
/// #     fn outcome(&self, state: &(u8, Player), _: &mut Context) -> Checked<Option<Payoff>> {
/// #         Ok((state.0 == 0).then(|| -state.1.sign()))
/// #     }
/// #     fn actions(&self, state: &(u8, Player), out: &mut Vec<u8>, _: &mut Context) -> Checked<()> {
/// #         Ok(out.extend(1..=state.0.min(3)))
/// #     }
/// #     fn play(&self, from: &(u8, Player), take: u8, to: &mut (u8, Player), _: &mut Context) -> Checked<Played> {
/// #         *to = (from.0 - take, from.1.opponent());
/// #         Ok(Played::Legal)
/// #     }
/// # }
/// export_plugin!(|options| {
///     let pile = options.get("pile").map_or(Ok(21), |text| text.parse());
///     pile.map(|pile| Nim { pile }).map_err(|_| "`pile` takes a number from 0 to 255")
/// });
/// ```
#[macro_export]
macro_rules! export_plugin {
    (|$options:pat_param| $game:expr) => {
        /// The entry of this plug-in.
        #[allow(unsafe_code, reason = "the ABI names this symbol")]
        #[unsafe(no_mangle)]
        pub extern "C" fn plyground_plugin() -> *const $crate::abi::PlyPlugin {
            $crate::plugin_table!(|$options| $game)
        }
    };
    ($game:expr) => {
        $crate::export_plugin!(|_| ::core::result::Result::<_, &str>::Ok($game));
    };
}

/// What the entry of [`export_plugin`] gives.
#[doc(hidden)]
#[macro_export]
macro_rules! plugin_table {
    (|$options:pat_param| $game:expr) => {{
        #[allow(unsafe_code, reason = "the host calls this")]
        unsafe extern "C" fn open(host: *mut $crate::abi::PlyHost) -> *const $crate::abi::PlyGame {
            let make = |$options: &$crate::PluginOptions| $game;
            // SAFETY: the ABI gives `open` a live host.
            unsafe { $crate::export::open(host, make) }
        }
        static PLUGIN: $crate::abi::PlyPlugin = $crate::export::plugin(open);
        &raw const PLUGIN
    }};
}

/// The options that follow a plug-in's path, as in `nim.so:pile=9`.
pub struct PluginOptions(Host);

impl PluginOptions {
    /// The value that the user gave. Options that the plug-in never asks for are refused.
    pub fn get(&self, name: &str) -> Option<String> {
        // SAFETY: the host is live, and gives null or a text that ends.
        unsafe { read_text((self.0.services().option)(self.0.0, c_text(name).as_ptr())) }.ok()?
    }
}

/// The host of the call in hand. It is made only from what the ABI hands over, and never kept.
#[derive(Clone, Copy)]
struct Host(*mut PlyHost);

impl Host {
    fn services(&self) -> &PlyServices {
        // SAFETY: the host is live.
        unsafe { &*(*self.0).services }
    }

    fn step_budget(self) -> u64 {
        // SAFETY: the host is live.
        unsafe { (*self.0).step_budget }
    }

    fn put(self, answer: &Writer) {
        Item::lend(&answer.0, |items| {
            // SAFETY: the host is live, and so are the texts.
            items.iter().for_each(|item| unsafe { (self.services().put)(self.0, item) });
        });
    }

    #[cold]
    fn fail(self, fault: &Fault) -> i32 {
        let mut items = Writer::default();
        items.fault(fault);
        self.put(&items);
        // SAFETY: the host is live.
        unsafe { (self.services().fail)(self.0, c_text(&fault.message).as_ptr()) };
        PLY_FAULT
    }
}

/// A game with what it takes to serve it. The table's `data` points here.
struct Exported<G: Game> {
    table: PlyGame,
    game: G,
    info: Info,
    start: G::State,
    has_history: bool,
    numbering: Mutex<Numbering<G::Action>>,
    workspaces: ThreadLocal<std::cell::RefCell<Workspace<G>>>,
    /// A panic in a function that has no host to tell. The next call that has one fails.
    panic: OnceLock<Fault>,
}

/// The table for [`export_plugin`].
pub const fn plugin(open: unsafe extern "C" fn(*mut PlyHost) -> *const PlyGame) -> PlyPlugin {
    PlyPlugin { version: PLY_VERSION, game_size: size_of::<PlyGame>() as u32, open: Some(open) }
}

/// The `open` of [`export_plugin`].
///
/// # Safety
/// `host` must be that of the running call.
pub unsafe fn open<G: Game + 'static, E: Display>(
    host: *mut PlyHost,
    make: impl FnOnce(&PluginOptions) -> Result<G, E>,
) -> *const PlyGame {
    let made = without_panic(|| {
        let game =
            make(&PluginOptions(Host(host))).map_err(|error| Fault::new(error.to_string()))?;
        Ok(Exported::new(game))
    });
    match made.and_then(|made| made) {
        Ok(exported) => {
            let exported = Box::into_raw(Box::new(exported));
            // SAFETY: the box lives until `close`.
            unsafe {
                (*exported).table.data = exported.cast::<c_void>();
                &raw const (*exported).table
            }
        }
        Err(fault) => {
            Host(host).fail(&fault);
            std::ptr::null()
        }
    }
}

impl<G: Game + 'static> Exported<G> {
    fn new(game: G) -> Exported<G> {
        let start = game.start();
        let mut cx = Context::starting_at(&game, &start);
        Exported {
            table: functions::table(&game, &start, &mut cx),
            info: game.info(),
            has_history: !cx.history().is_empty(),
            game,
            start,
            numbering: Mutex::default(),
            workspaces: ThreadLocal::new(),
            panic: OnceLock::new(),
        }
    }
}

#[inline]
fn without_panic<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| panic_fault(&*payload))
}

#[cold]
fn panic_fault(payload: &(dyn Any + Send)) -> Fault {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    Fault::new(format!("the plug-in panicked: {text}"))
}
