"""What .NET and common libraries call."""

from kengraph.code.usage import Usage

USAGE = Usage(
    loaded_paths=r"/(?:Program|Startup|AssemblyInfo|Global\w*)\.cs$|\.(?:Designer|g|xaml)\.cs$",
    main_names="Main",
    entry_names=r"\w+(?:Attribute|Controller|ViewComponent)|IsExternalInit",
    called_members=r"ToString|Equals|GetHashCode|Dispose(?:Async)?|Deconstruct|Get(?:Async)?Enumerator|GetAwaiter|Add"
    r"|MoveNext|Invoke(?:Async)?|(?:Try)?Parse|BindAsync|ShouldSerialize\w+|Create\w*HostBuilder|Configure\w*"
    r"|Awake|Start|(?:Fixed|Late)?Update|On[A-Z]\w+",
    inert_decorators="Obsolete|MethodImpl|Pure|DebuggerStepThrough|ExcludeFromCodeCoverage|Flags",
    closed_bases=r"(?:\w+\.)*\w*Exception",
    decorator=r"(?m)(?:^[ \t]*|\]\s*)\[(?:\w+[.:]\s*)*(\w+)[^\],\n]*(?:,\s*(\w+))?",
    private=r"\bprivate\s.*\Z",
    internal=r"(?m)^(?!.*\b(?:public|protected)\b).*\Z",
    # A property has no parameter list, and serialisers read it.
    called_signatures=r"\b(?:override|operator|partial|extern)\b.*\(|\A[^(]*\Z|\bI[A-Z][\w<>, ]*\.\w+\(|~",
    extension=r"\(this ",
    base="[:,]",
    computed_name=r"GetType\(\$?\"|GetMethod\(|GetField\(|\.Name\b.*sWith\(",
    computed_member=r"GetType\(\)\s*\.Get(?:Method|Field)",
    manifest=r".+\.csproj",
    library=r"<PackageId>|<(?:IsPackable|GeneratePackageOnBuild)>true",
    application=r"<OutputType>\w*Exe|Sdk\.(?:Web|Worker|BlazorWebAssembly)",
    finds_subtypes=True,
)
