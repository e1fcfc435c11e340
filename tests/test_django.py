"""What the cases in `cases/django.txt` cannot show."""

MODELS = """\
from django.db import models
class Author(models.Model):
    nickname = models.CharField()
class Book(models.Model):
    writer = models.ForeignKey(Author, models.CASCADE)
Book.objects.filter(writer__nickname__startswith="a").order_by("-writer__nickname")
"""


def test_each_part_of_a_lookup_is_resolved_at_its_own_column(folder):
    folder.write("app/models.py", MODELS).index()
    answer = folder.project.callers("Author.nickname", limit=0)
    line = MODELS.split("\n")[5]
    columns = [edge.column for edge in folder.project.export().edges if edge.target.endswith("Author.nickname")]
    assert {line.index("nickname") + 1, line.rindex("nickname") + 1} <= set(columns)
    assert not answer.unresolved and not answer.text_matches
