"""The names of Eloquent's classes, and their methods grouped by what they return."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ELOQUENT = "Illuminate.Database.Eloquent"
MODEL = f"{_ELOQUENT}.Model"
BUILDER = f"{_ELOQUENT}.Builder"
COLLECTION = f"{_ELOQUENT}.Collection"
ATTRIBUTE = f"{_ELOQUENT}.Casts.Attribute"
FACTORY = f"{_ELOQUENT}.Factories.Factory"
HAS_FACTORY = f"{_ELOQUENT}.Factories.HasFactory"
RELATIONS = f"{_ELOQUENT}.Relations"
BASE_COLLECTION = "Illuminate.Support.Collection"

MODELS = frozenset(
    {MODEL, f"{RELATIONS}.Pivot", f"{RELATIONS}.MorphPivot", "Illuminate.Foundation.Auth.User"}
    | {"Illuminate.Notifications.DatabaseNotification", "Laravel.Sanctum.PersonalAccessToken"}
)
TO_ONE = frozenset(f"{RELATIONS}.{name}" for name in _words("BelongsTo HasOne HasOneThrough MorphOne MorphTo"))
TO_MANY = frozenset(
    f"{RELATIONS}.{name}" for name in _words("BelongsToMany HasMany HasManyThrough MorphMany MorphToMany")
)
ANY_RELATION = TO_ONE | TO_MANY | {f"{RELATIONS}.Relation"}
QUERIES = ANY_RELATION | {BUILDER, "Illuminate.Contracts.Database.Eloquent.Builder"}
COLLECTIONS = frozenset(
    {COLLECTION, BASE_COLLECTION, "Illuminate.Support.LazyCollection"}
    | {
        f"Illuminate.{package}.{name}Paginator"
        for package in ("Pagination", "Contracts.Pagination")
        for name in ("", "LengthAware", "Cursor")
    }
)

# Of a model
RETURN_THE_MODEL = _words(
    "append fill forceFill fresh load loadAggregate loadAvg loadCount loadExists loadMax loadMin loadMissing loadMorph "
    "loadSum makeHidden makeVisible newInstance refresh replicate setAttribute setRelation unsetRelation "
    "withoutRelations"
)
START_A_QUERY = _words("newModelQuery newQuery newQueryWithoutScopes on onWriteConnection query")

# Of a query. A model and a relation pass them on to one.
RETURN_ONE = _words(
    "create createOrFirst createQuietly find findOrFail findOrNew findSole first firstOrCreate firstOrFail firstOrNew "
    "firstWhere forceCreate getModel make newModelInstance sole updateOrCreate"
)
RETURN_MANY = {
    **dict.fromkeys(_words("all createMany findMany fromQuery get hydrate"), COLLECTION),
    **dict.fromkeys(_words("cursor lazy lazyById lazyByIdDesc"), "Illuminate.Support.LazyCollection"),
    "paginate": "Illuminate.Pagination.LengthAwarePaginator",
    "simplePaginate": "Illuminate.Pagination.Paginator",
    "cursorPaginate": "Illuminate.Pagination.CursorPaginator",
}
NARROW_THE_QUERY = re.compile(
    r"(?:or)?(?:[wW]here|[hH]aving)(?:Not)?(?:Raw|In|Null|Between\w*|Column|Date|Day|Month|Year|Time|Exists|Like|Key"
    r"|KeyNot|Has|HasMorph|DoesntHave\w*|Relation|Morph\w+|BelongsTo|AttachedTo|Json\w+|Integer\w+|FullText|Any|All"
    r"|None|Past|Future|Today)?"
    r"|(?:or)?(?:[hH]as|[dD]oesntHave)(?:Morph)?|(?:order|group)By(?:Desc|Raw)?|(?:(?:left|right|cross)J|j)oin(?:Sub)?"
    r"|with(?:Only|Count|Sum|Avg|Min|Max|Exists|Aggregate|Casts|Trashed|WhereHas|WhereRelation|Attributes)?"
    r"|without(?:Trashed|GlobalScopes?|EagerLoads)?|select(?:Raw|Sub)?|addSelect|distinct|from(?:Sub|Raw)?"
    r"|latest|oldest|inRandomOrder|reorder|limit|take|skip|offset|forPage|union(?:All)?|when|unless|tap|scopes|clone"
    r"|onlyTrashed|lockForUpdate|sharedLock"
)
ADJUST_THE_RELATION = _words(
    "as chaperone latestOfMany ofMany oldestOfMany orderByPivot using wherePivot wherePivotBetween wherePivotIn "
    "wherePivotNotIn wherePivotNotNull wherePivotNull withDefault withPivot withPivotValue withTimestamps"
)
CONSTRAIN_A_RELATION = _words("whereHas orWhereHas whereDoesntHave orWhereDoesntHave withWhereHas with load")

# Of a collection or a paginator
RETURN_AN_ITEM = _words("find first firstOrFail firstWhere get last pop pull shift sole")
KEEP_THE_ITEMS = _words(
    "add appends collect concat diff each except filter forPage fresh getCollection intersect keyBy load loadCount "
    "loadMissing makeHidden makeVisible merge onEachSide only prepend push reject reverse shuffle skip slice sort "
    "sortBy sortByDesc sortDesc take tap toBase unique values where whereIn whereNotIn whereNotNull whereNull "
    "withPath withQueryString"
)
GROUP_THE_ITEMS = _words("chunk groupBy partition split")
PASS_EACH_ITEM = _words(
    "avg contains each every filter first flatMap groupBy keyBy last map mapWithKeys max min partition reject some "
    "sortBy sortByDesc sum through transform unique"
)

# Of a factory
KEEP_THE_FACTORY = _words(
    "afterCreating afterMaking connection crossJoinSequence for has hasAttached new recycle sequence set state trashed"
)
