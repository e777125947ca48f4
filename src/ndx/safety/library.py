"""The calls and members from outside the project that are known to be harmless. Whatever is not here has an effect.

Names are dotted. A call's result ends in `()`; in `(code)` if the call was given something that it may run later,
and in `(file)` if it was given the file's own path.
"""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

Behaviour = Literal[
    "constant",  # looks at its arguments, and gives a value that cannot change
    "sensor",  # the same, and reads the surroundings
    "container",  # gives a new collection of what they hold
    "iterator",  # the same, to be gone through once; calls the first of several if that can be called
    "holder",  # gives an object that keeps them
    "identity",  # gives the last of them back, as a decorator does
    "changer",  # changes the first of them
]
# What a project's code may do by reflection, with anything that it gets hold of.
Reflection = Literal[
    "module",
    "own source",
    "loaded modules",
    "caller",
    "log format",
    "class",
    "name",
    "annotations",
    "subclasses",
    "loggers",
    "logging",
    "storage",
    "source",
]


class LazyPattern:
    """Compiled at its first use: most runs need few of these, and all together take longer than ndx's start."""

    def __init__(self, alternatives: list[str]) -> None:
        self._alternatives = alternatives

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile("|".join(self._alternatives))

    def fullmatch(self, name: str) -> re.Match[str] | None:
        return self._compiled.fullmatch(name)

    def is_in(self, text: str) -> bool:
        """One alternative at a time, which lets the search skip ahead to its first letters."""
        return any(re.search(each, text) for each in self._alternatives)


def _any_of(patterns: str) -> LazyPattern:
    return LazyPattern(patterns.replace("()", r"\(\w*\)").split())


@dataclass(frozen=True, eq=False)
class Library:
    calls: dict[Behaviour, LazyPattern]
    stable: LazyPattern  # the same whenever it is read
    everywhere: LazyPattern  # standard modules that every system has
    timed: LazyPattern  # holders that read the surroundings
    fresh: LazyPattern  # results that are their maker's alone, and whose members are plain
    plain_bases: LazyPattern  # besides the standard ones: subclassing them runs nothing
    registry_roots: LazyPattern  # the same for a direct subclass, in which those below it are entered
    empty_bases: LazyPattern  # making an instance of them runs nothing either
    hooks: re.Pattern[str]  # methods that the language calls unasked
    module_hooks: LazyPattern  # the same for a module, by the language or its standard library
    interceptors: re.Pattern[str]  # those among them that see plain reads and writes
    plain_members: LazyPattern  # that every function or collection has
    scalar_methods: LazyPattern  # of strings and collections: these only read, and give a constant
    reading_methods: LazyPattern
    storing_methods: LazyPattern  # keep or compare their arguments, and do not call them
    iterator_methods: LazyPattern
    unordered_methods: LazyPattern  # add to a collection that keeps no order
    has_implicit_globals: bool  # assigning to an undeclared name makes a global of the whole process
    mapping_methods: LazyPattern  # call their first argument
    reflection: dict[Reflection, LazyPattern]  # in a file's text
    reflecting_modules: dict[Reflection, LazyPattern]  # among its imports

    @cache  # noqa: B019 - there are two, and they last
    def behaviour(self, name: str) -> Behaviour | None:
        return next((behaviour for behaviour, names in self.calls.items() if names.fullmatch(name)), None)


_PATH = r"pathlib\.(Pure)?Path()(\.(parents?|(joinpath|with_\w+|resolve|absolute|expanduser)()))*"
_NOT_SHOWN = r"([.(]|\s+(is|in|not|[!=]=)\s)"  # what follows a class that is only called, compared or read from
PYTHON = Library(
    calls={
        "constant": _any_of(
            r"""str bytes int float bool complex range slice len chr ord repr abs round hex isinstance issubclass
            callable any all (str|bytes)\.\w+ math\.\w+ re\.(compile|escape|sub) textwrap\.dedent json\.dumps
            typing\.(TypeVar|ParamSpec|TypeVarTuple|NewType) enum\.auto struct\.(Struct|calcsize|pack)
            datetime\.(timedelta|date|time|datetime|timezone) fractions\.Fraction string\.Template
            os\.path\.(join|dirname|basename|normpath|splitext) sys\.(intern|platform\.startswith)
            platform\.(system|python_implementation)
            (\w+|abc\.ABC|typing\.\w+|collections\.abc\.\w+)()\.__init__"""
        ),
        "sensor": _any_of(
            r"os\.(getenv|getcwd|environ\.get) os\.path\.(abspath|realpath|expanduser|exists) time\.time"
        ),
        "container": _any_of(
            r"""list tuple set frozenset dict sorted min max sum bytearray dict\.fromkeys types\.MappingProxyType
            collections\.(OrderedDict|Counter|deque) weakref\.Weak\w+ types\.SimpleNamespace"""
        ),
        "iterator": _any_of(r"map filter zip enumerate reversed iter itertools\.(chain|product|count)"),
        "holder": _any_of(
            rf"""object property functools\.(partial|wraps|cache|cached_property|lru_cache(\(\))?)
            contextlib\.(async)?contextmanager collections\.(namedtuple(\(\))?|defaultdict) logging\.getLogger
            typing\.(NamedTuple|TypedDict|get_args) operator\.\w+getter threading\.(R?Lock|local|Event) decimal\.Decimal
            contextvars\.ContextVar dataclasses\.field attrs?\.(ib|field|Factory) {_PATH.removesuffix("*")}*(?<=\))
            pathlib\.(Pure)?Path {_PATH}\.(joinpath|with_\w+|resolve|absolute|expanduser) \w*(Error|Exception)
            pydantic\.(Field|ConfigDict|PrivateAttr) queue\.\w*Queue flask_login\.login_required
            django\.(db\.transaction\.atomic|utils\.functional\.cached_property)
            django\.(contrib\.auth|views)\.decorators\.[\w.]+(\(\))?"""
        ),
        "identity": _any_of(
            r"""staticmethod classmethod abc\.abstract\w+ functools\.(wraps\(code\)|total_ordering) enum\.unique
            typing\.(cast|overload|final|override|runtime_checkable|no_type_check) dataclasses\.dataclass
            attrs?\.(s|attrs|define|frozen|mutable)"""
        ),
        "changer": _any_of(r"functools\.update_wrapper (collections\.abc|numbers)\.\w+\.register"),
    },
    stable=_any_of(
        rf"""\w+ [a-z_.]+\.[A-Z]\w*(\.[A-Z]\w*)? (enum|math|string|errno|operator|collections|abc|str)\.[\w.]+
        sys\.(platform|version_info(\.\w+)?|maxsize|maxunicode|byteorder) os\.(name|sep|linesep|path) typing\..+
        datetime\.(date|time)\w*(\.(utc|min|max))? {_PATH}(\.(name|stem|suffix))?"""
    ),
    plain_bases=_any_of(
        r"[\w.]+(Error|Exception|Warning) pydantic(_settings)?\.Base\w+ django\.db\.models\.\w+Choices"
    ),
    everywhere=_any_of(
        r"""__future__ abc collections(\.abc)? contextlib dataclasses datetime decimal enum functools itertools json
        math operator os(\.path)? pathlib re string sys textwrap time types typing"""
    ),
    timed=_any_of(r"pathlib\.\w+\((code)?\).*\.(resolve|absolute) .*\.expanduser"),
    fresh=_any_of(r"(?!)"),
    registry_roots=_any_of(r"sqlalchemy\.orm\.DeclarativeBase"),
    empty_bases=_any_of(r"\w+ abc\.ABC (typing|enum|collections\.abc)\.\w+ collections\.namedtuple()"),
    hooks=re.compile(r"__(?!(init|post_init|slots|all|doc|module|version|match_args)__)\w+__"),
    module_hooks=_any_of(r"(setUp|tearDown)Module load_tests getregentry"),
    interceptors=re.compile(r"__(getattr|getattribute|setattr|new|del)__"),
    plain_members=_any_of(r"__(name|qualname|doc|module|class)__"),
    scalar_methods=_any_of(r"""join format [lr]?strip lower upper title capitalize casefold (en|de)code replace
        \w+swith count r?find
        index is[a-z]+ remove(pre|suf)fix [lr]just zfill translate sub total_seconds (bit|to)_\w+"""),
    reading_methods=_any_of(
        r"get items keys values copy union difference intersection r?split(lines)? r?partition (full)?match findall"
    ),
    storing_methods=_any_of(r"append add insert setdefault get"),
    iterator_methods=_any_of(r"(?!)"),
    unordered_methods=_any_of(r"add"),
    has_implicit_globals=False,
    mapping_methods=_any_of(r"(?!)"),
    reflection={
        "module": _any_of(r"\b(__module__|getmodule|get(source)?file|__globals__|co_filename|f_globals)\b"),
        "class": _any_of(rf"\btype\((?![^(),]+\){_NOT_SHOWN}) __class__(?!{_NOT_SHOWN})"),
        "caller": _any_of(
            r"""\.(tb|f|co|gi|cr)_[a-z]+\b __(code|traceback|closure)__
            \b(_getframe|set(trace|profile)|(filter|show|format)warning)"""
        ),
        "loaded modules": _any_of(r"sys\.modules\b(?!\[(__name__|[\w.]+__module__)\]) from\ssys\simport.*\bmodules\b"),
        "own source": _any_of(
            r"\b(getsource\w*|ast\.parse|run_path|linecache|tokenize)\b open\(__file__ __file__\)\.read"
        ),
        "log format": _any_of(
            r"%\((module|filename|pathname)\) \A(?=[\s\S]*style\W+\{)[\s\S]*\{(module|filename|pathname)"
        ),
        "name": _any_of(r"""[."']__(name|qualname|doc|code|defaults)__\b(?!\s*=[^=]) \binspect\b"""),
        "annotations": _any_of(r"""[."'_]annotations?(__)?\b(?!\s*=[^=]) _type_hints\b \bfields\( singledispatch
            \b(signature|getfullargspec|pydoc)\b[.(]"""),
        "subclasses": _any_of(r"__subclasses__"),
        "loggers": _any_of(
            r"""loggerDict LoggerClass
            (?s:\A(?=.*Config(?<=dictConfig|fileConfig))(?!.*disable_existing_loggers\W+False))"""
        ),
        "logging": _any_of(r"\b(\w+Config|LOGGING|add(Handler|Filter)|setLevel)\b"),
    },
    reflecting_modules={
        "caller": _any_of(r"inspect trace\w* pydoc doctest linecache dis gc \w*[pP]rofile faulthandler"),
        "storage": _any_of(r"\w*[pP]ickle shelve dill joblib torch diskcache celery rq ZODB yaml"),
    },
)

_BUILDERS = r"(zod|yup|joi|valibot|styled-components|@emotion/styled)(?!.*\.(config|regist|meta|add|set[A-Z]))"
JAVASCRIPT = Library(
    calls={
        "constant": _any_of(
            r"""(String|Number|BigInt|Boolean|Symbol)(\.\w+)? Math\.(?!random)\w+ JSON\.stringify Array\.isArray
            parse(Int|Float) is(NaN|Finite) (en|de)codeURI(Component)? Object\.(is|hasOwn|toString) util\.format
            path(\.posix)?\.(join|dirname|basename|extname|normalize) url\.fileURLToPath
            (\w*Error|Map|Set|Array|events(\.EventEmitter)?)()\.constructor"""
        ),
        "sensor": _any_of(r"Math\.random Date\.now process\.cwd path\.(resolve|relative)"),
        "container": _any_of(
            r"""Array(\.(from|of))? (Weak)?(Map|Set) (Big)?(Ui|I)nt\w+Array Float\d+Array RegExp Buffer\.(from|alloc)
            Object\.(create|entries|fromEntries|keys|values|getOwnPropertyNames) JSON\.parse structuredClone"""
        ),
        "holder": _any_of(
            rf"""\#__PURE__ \w*Error Date Proxy URL(SearchParams)? Text(En|De)coder AbortController Promise\.resolve
            Intl\.\w+ events(\.EventEmitter)? async_hooks\.AsyncLocalStorage util\.promisify [\w.]+\.bind
            p?react\.(create(Context|Element|Ref)|forwardRef|lazy|memo|h) react-redux\.connect(())? axios\.create
            vue\.(computed|define(Async)?Component|reactive|ref|shallowRef) class-variance-authority\.cva
            {_BUILDERS}.*"""
        ),
        "identity": _any_of(r"Object\.(freeze|seal)"),
        "changer": _any_of(r"Object\.(assign|definePropert(y|ies)|setPrototypeOf) util\.inherits"),
    },
    stable=_any_of(
        rf"""undefined NaN Infinity __(dir|file)name import\.meta(\.(url|dirname))? Promise Function Reflect
        (Object|Array|String|Number|Boolean|Symbol|Math|JSON|BigInt|RegExp|Map|Set|\w*Error)(\.\w+)*
        (path|util|events|stream|url|assert|fs)(\.\w+)* p?react\.createContext()\.\w+ {_BUILDERS}.*"""
    ),
    everywhere=_any_of(r"(node:)?(assert|events|fs|os|path|stream|url|util)"),
    timed=_any_of(r"Date Intl\.\w+"),
    fresh=_any_of(r"(p?react\.\w+|\#__PURE__|(styled-components|@emotion/styled).*)()"),
    plain_bases=_any_of(r".*"),  # nothing tells a class of its subclasses
    registry_roots=_any_of(r"(?!)"),
    empty_bases=_any_of(r"\w*Error Map Set Array events(\.EventEmitter)?"),
    hooks=re.compile(r"toString|valueOf|toJSON|then|\[computed\]"),
    module_hooks=_any_of(r"then toJSON toString valueOf"),
    interceptors=re.compile(r"\[accessor\]"),
    plain_members=_any_of(r"length size name prototype constructor source flags"),
    scalar_methods=_any_of(
        r"""join includes has hasOwnProperty (last)?[iI]ndexOf findIndex some every forEach \w+sWith trim\w* repeat
        pad\w+ replace(All)? to(String|Fixed|\w+erCase) char\w+ codePointAt substr(ing)? normalize localeCompare"""
    ),
    reading_methods=_any_of(
        r"get at concat entries keys values slice flat(Map)? map filter find reduce to[RS]\w+ed split match"
    ),
    storing_methods=_any_of(r"push unshift add set get has includes indexOf concat bind"),
    iterator_methods=_any_of(r"keys values entries"),
    unordered_methods=_any_of(r"(?!)"),
    has_implicit_globals=True,
    mapping_methods=_any_of(r"map flatMap filter find(Index)? forEach some every reduce sort toSorted"),
    reflection={
        "own source": _any_of(r"readFile\w*\((__filename|import\.meta|new\sURL\(import\.meta)"),
        "loaded modules": _any_of(r"require\.cache\b(?!\[) module\.children"),
        "caller": _any_of(r"\.stack\b \{\s*stack\b StackTrace"),
        "source": _any_of(r"\b(eval|Function|Worker|Blob|evaluate\w*|execute\w*|runIn\w+)\s*\( <script"),
    },
    reflecting_modules={},
)
