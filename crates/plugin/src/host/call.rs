//! One call of a plug-in, and the services that it may use meanwhile.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::ptr;

use plyground_core::{Context, Fault, Mark, Player};

use super::{PluginAction, impossible};
use crate::abi::{PLY_FAULT, PlyHost, PlyItem, PlyServices};
use crate::items::{Item, Reader, player, read_text};

/// The most items in one answer, and the most actions in one list.
const MOST_ITEMS: usize = 1 << 22;
const MOST_SCRATCH: usize = 1 << 27;

thread_local! {
    static SCRATCH: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
    static KEYS: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// The host comes first, so a pointer to it is a pointer to the call.
#[repr(C)]
pub(super) struct Call<'a> {
    host: PlyHost,
    pub cx: &'a mut Context,
    /// The history before the first key that the call pushed.
    mark: Option<Mark>,
    pub list: Option<&'a mut Vec<(Player, PluginAction)>>,
    /// Hot calls say nothing, and so allocate nothing.
    said: Option<Box<Said>>,
}

#[derive(Default)]
pub(super) struct Said {
    pub items: Vec<Item>,
    pub failure: Option<String>,
    /// The first thing that was said wrongly.
    pub mistake: Option<String>,
    /// For `open`: the user's options, and the names that were asked for.
    pub options: Vec<(String, CString)>,
    pub asked: Vec<String>,
}

impl<'a> Call<'a> {
    #[inline(always)]
    pub fn new(cx: &'a mut Context) -> Call<'a> {
        let host = PlyHost { services: &SERVICES, step_budget: cx.step_budget() };
        Call { host, cx, mark: None, list: None, said: None }
    }

    /// Hands the host to `work`, with this much stack. Afterwards the history is as it was.
    #[inline(always)]
    pub fn run<T>(&mut self, stack: usize, work: impl FnOnce(*mut PlyHost) -> T) -> T {
        let host = ptr::from_mut(self).cast();
        let answer = with_stack(stack, || work(host));
        self.rewind();
        answer
    }

    #[inline(always)]
    fn rewind(&mut self) {
        if let Some(mark) = self.mark.take() {
            self.cx.leave(mark);
        }
    }

    pub fn said(&mut self) -> &mut Said {
        self.said.get_or_insert_default()
    }

    #[inline]
    pub fn take_mistake(&mut self) -> Option<String> {
        self.said.as_mut()?.mistake.take()
    }

    fn mistake(&mut self, mistake: String) {
        self.said().mistake.get_or_insert(mistake);
    }

    /// The fault of a call of `function` that gave `status`, which is no answer.
    #[cold]
    pub fn fault(&mut self, name: &str, function: &str, status: i64) -> Fault {
        let Said { items, failure, mistake, .. } = std::mem::take(self.said());
        let answer = match (failure, mistake) {
            (Some(message), _) => return Reader::new(items).fault(&message),
            (_, Some(mistake)) => mistake,
            _ if status == PLY_FAULT.into() => "PLY_FAULT without telling `fail` why".into(),
            _ => format!("{status}, which means nothing there"),
        };
        impossible(name, function, &answer)
    }
}

/// Runs `work` with at least `bytes` of stack. Any thread is trusted to have a little left.
#[inline(always)]
pub(super) fn with_stack<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    const SAFE: usize = 32 << 10;
    if bytes <= SAFE { work() } else { stacker::maybe_grow(bytes + SAFE, bytes + 2 * SAFE, work) }
}

static SERVICES: PlyServices = PlyServices {
    fail,
    put,
    option,
    occurrences,
    returns_to,
    history,
    push,
    rewind,
    list,
    scratch,
};

/// # Safety
/// `host` must be what [`Call::run`] handed over, during that run.
unsafe fn call<'c>(host: *mut PlyHost) -> &'c mut Call<'c> {
    // SAFETY: the pointer was made from the whole call, which nothing else uses meanwhile.
    unsafe { &mut *host.cast() }
}

unsafe extern "C" fn fail(host: *mut PlyHost, message: *const c_char) {
    // SAFETY: the ABI gives each service the host of the running call, and texts that end.
    let (call, message) = unsafe { (call(host), read_text(message)) };
    match message {
        Ok(message) => call.said().failure = message,
        Err(mistake) => call.mistake(mistake),
    }
}

unsafe extern "C" fn put(host: *mut PlyHost, item: *const PlyItem) {
    // SAFETY: as in `fail`.
    let (call, item) = unsafe { (call(host), item.as_ref().map(|item| Item::copy(item))) };
    match item.unwrap_or_else(|| Err("NULL for an item".into())) {
        Ok(item) if call.said().items.len() < MOST_ITEMS => call.said().items.push(item),
        Ok(_) => call.mistake(format!("more items than the limit of {MOST_ITEMS}")),
        Err(mistake) => call.mistake(mistake),
    }
}

unsafe extern "C" fn option(host: *mut PlyHost, name: *const c_char) -> *const c_char {
    // SAFETY: as in `fail`.
    let (said, name) = unsafe { (call(host).said(), read_text(name)) };
    let Ok(Some(name)) = name else { return ptr::null() };
    let given = said.options.iter().find(|(known, _)| *known == name);
    said.asked.push(name);
    given.map_or(ptr::null(), |(_, value)| value.as_ptr())
}

unsafe extern "C" fn occurrences(host: *mut PlyHost, key: u64) -> u64 {
    // SAFETY: as in `fail`.
    unsafe { call(host) }.cx.history().count(key) as u64
}

unsafe extern "C" fn returns_to(host: *mut PlyHost, board_key: u64) -> i32 {
    // SAFETY: as in `fail`.
    unsafe { call(host) }.cx.history().returns_to(board_key).into()
}

unsafe extern "C" fn history(host: *mut PlyHost, count: *mut usize) -> *const u64 {
    // SAFETY: as in `fail`, and `count` is the plug-in's to give.
    let (call, count) = unsafe { (call(host), &mut *count) };
    KEYS.with_borrow_mut(|keys| {
        keys.clear();
        keys.extend(call.cx.history().keys());
        *count = keys.len();
        keys.as_ptr()
    })
}

unsafe extern "C" fn push(host: *mut PlyHost, key: u64) {
    // SAFETY: as in `fail`.
    let call = unsafe { call(host) };
    call.mark.get_or_insert(call.cx.history().mark());
    call.cx.history_mut().push(Some(key), None);
}

unsafe extern "C" fn rewind(host: *mut PlyHost) {
    // SAFETY: as in `fail`.
    unsafe { call(host) }.rewind();
}

unsafe extern "C" fn list(host: *mut PlyHost, mover: i32, action: u64) {
    // SAFETY: as in `fail`.
    let call = unsafe { call(host) };
    match (player(mover.into()), &mut call.list) {
        (Ok(mover), Some(list)) if list.len() < MOST_ITEMS => {
            list.push((mover, PluginAction(action)));
        }
        (Ok(_), _) => {}
        (Err(mistake), _) => call.mistake(mistake),
    }
}

unsafe extern "C" fn scratch(_: *mut PlyHost, words: usize) -> *mut u64 {
    if words > MOST_SCRATCH {
        return ptr::null_mut();
    }
    SCRATCH.with_borrow_mut(|scratch| {
        if scratch.len() < words {
            // Fresh zeroes take no memory until they are used.
            *scratch = vec![0; words];
        }
        scratch.as_mut_ptr()
    })
}
