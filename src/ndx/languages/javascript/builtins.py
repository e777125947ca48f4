"""What the language and its hosts provide."""

DEFAULT = "default"
WHOLE = ""  # the exported name of what `module.exports =` or `export =` assigns
IS_MAIN = r"require\.main\s*===?\s*module|module\s*===?\s*require\.main|import\.meta\.main"  # a pattern


def names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


NODE_MODULES = names(
    "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain "
    "events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl "
    "stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib"
)

GLOBALS = names(
    "AbortController AggregateError Array ArrayBuffer BigInt BigInt64Array BigUint64Array Boolean DataView Date Error "
    "Float32Array Float64Array Int16Array Int32Array Int8Array Map Number Object Proxy RangeError RegExp Set String "
    "Symbol SyntaxError TextDecoder TextEncoder TypeError URL URLSearchParams Uint16Array Uint32Array Uint8Array "
    "Uint8ClampedArray WeakMap WeakRef WeakSet decodeURI decodeURIComponent encodeURI encodeURIComponent isFinite "
    "isNaN parseFloat parseInt structuredClone Intl JSON Math "
    "AbortSignal ArrayLike AsyncGenerator AsyncIterable AsyncIterator Atomics Awaited Blob Buffer Capitalize "
    "ConstructorParameters CustomEvent Document Element Event EventTarget Exclude Extract File FormData Function "
    "Generator HTMLElement Headers Infinity InstanceType Iterable IterableIterator Iterator JSX Lowercase NaN Node "
    "NodeJS NoInfer NonNullable Omit Parameters Partial Pick Promise PromiseLike PropertyDescriptor PropertyKey "
    "ProxyHandler ReadableStream Readonly ReadonlyArray ReadonlyMap ReadonlySet Record ReferenceError Reflect Request "
    "Required Response ReturnType ThisType Uppercase WebSocket Worker __dirname __filename arguments atob btoa "
    "clearImmediate clearInterval clearTimeout console crypto document eval exports fetch global globalThis "
    "localStorage location module navigator performance process queueMicrotask requestAnimationFrame require self "
    "sessionStorage setImmediate setInterval setTimeout undefined window"
)
