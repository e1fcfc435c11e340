"""What JavaScript's runtimes and common tools load and call."""

from kengraph.code.usage import Usage

USAGE = Usage(
    loaded_paths=r"[./-](?:config|conf|setup|d|stories|story|worker|route|seed)\.\w+$|/\.[^/]+(?:/|$)"
    r"|/(?i:gulpfile|gruntfile|knexfile|dangerfile|gatsby-\w+|webpack[\w.-]*|setup\w+|service-?worker|sw)\.\w+$"
    r"|/(?:migrations?|seeds?|seeders|environments)/",
    found_paths=r"/(?:pages|routes|api|functions|layouts|plugins|commands|scripts|bin|tools|workers|config|theme|locales?"
    r"|controllers|initializers|entrypoints|packs|javascripts?|assets|js)/"
    r"|/(?:root|entry[.-]\w+|_layout|handler|preload|background|content|polyfills)\.\w+$|\A/[^/]+$",
    run_paths=r"/(?:main|server|app|cli)\.\w+$|/src/index\.\w+$",
    entry_names="handler|activate|deactivate",
    called_members=r"constructor|toString|toJSON|valueOf|then|next|return|throw|handleEvent|\w+Callback|dispose",
    file_parts="default",
    listed_variables=r"[\w$]+",
    decorator=r"(?m)(?:^|\s)(?<!\* )(?<!// )@(?:\w+\.)*(\w+)",
    declared=r"(?:function|class|const|let|var|type|interface|enum)[\s*]+[\w$]+\Z",
    listed_results=r"\bexport\s.*\Z",
    ambient=r"\bdeclare\s.*\Z|\binterface (?:Window|ImportMeta\w*)\Z",
    private=r"(?:\bprivate\s[\w\s]*|#\w+)\Z",
    base=r"\b(?:extends|implements)\b|,",
    calls_overridden=r"\bsuper\.",
    computed_name=r"\w\[(?:[`'\"][^\]\n]{0,200}[$+]|[\w.]++ ?\+)",
    computed_member=r"this\[",
    computed_global=r"\b(?:window|globalThis|exports)\[|\beval\(",
    computed_path=r"(?:import|require)\(\s*(?:/\*.*?\*/\s*)?(?:[`\w]|['\"][^'\"\n]*['\"]\s*\+)|meta\.glob|require\.context"
    r"|readdir|\bglob(?:Sync|\.sync)?\(|(?i:autoload)|\*[\w.*]{0,40}\.?\{?\.?[jt]s\b",
    own_folder=r"__dirname|meta\.(?:url|dirname)|['\"`]\./(?:[*$]|['\"`])",
    inspecting_paths=r"/(?:\.(?:eslint|prettier|stylelint|lintstaged|mocha|nyc)rc|(?:vitest|jest|karma|playwright|cypress"
    r"|eslint|prettier|stylelint|lint-staged|knip|tailwind|uno|windi|panda|postcss|purgecss|lingui|i18next-parser)"
    r"(?:\.\w+)?\.(?:config|conf|workspace))\.\w+$",
    manifest=r"package\.json",
    library=r"\"(?:exports|types|typings|module|main)\"\s*:",
    application=r"\"private\"\s*:\s*true",
    is_structural=True,
    main_marks_application=False,
    exports_from_entry_files=True,
)
