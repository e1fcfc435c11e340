"""What the JVM and common libraries call."""

from kengraph.code.usage import Usage

USAGE = Usage(
    loaded_paths=r"/(?:package|module)-info\.java$|/(?:buildSrc|build-logic|\.mvn)/",
    internal_paths="/internal/",
    entry_names="premain|agentmain",
    called_members="toString|equals|hashCode|clone|finalize|close|(?:read|write)(?:Object|Resolve|Replace)\\w*"
    "|shutdown|valueOf|fromString|of|from|CREATOR|INSTANCE",
    inert_decorators="Override|Deprecated|SuppressWarnings|SafeVarargs|FunctionalInterface|Nullable|Non[Nn]ull|NotNull"
    "|VisibleForTesting|Transactional|interface",
    closed_bases=r"(?:\w+\.)*(?:Serializable|Cloneable|\w*Exception)",
    decorator=r"(?:^|\s)(?<!\* )(?<!// )@(?:\w+\.)*(\w+)",
    private=r"\bprivate\s.*\Z",
    internal=r"(?m)^(?!.*\b(?:public|protected)\b).*\Z",
    called_signatures=r"\b(?:get|is)[A-Z]\w*\(\)|\b(?:set|with)[A-Z]\w*\([^,]+\)|\bnative\b|@Override\b",
    base=r"\b(?:extends|implements)\b|,",
    calls_overridden=r"\bsuper\.",
    computed_name=r"forName\(|loadClass\(|get(?:Declared)?(?:Method|Field)\(",
    computed_member=r"getClass\(\)\s*\.get(?:Declared)?(?:Method|Field)",
    computed_path=r"forName\(|loadClass\(",
    manifest=r"pom\.xml|build\.gradle(?:\.kts)?",
    library=r"<distributionManagement>|maven-publish|maven\.publish|mavenPublish",
    finds_subtypes=True,
)
