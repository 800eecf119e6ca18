"""Every kind of block that can stand under `datasets:`, told apart by its `source`."""

from typing import Annotated

from pydantic import Field

from ceclcnn.sources.aozora import AozoraAuthors, AozoraManifest
from ceclcnn.sources.categories import WikipediaCategories
from ceclcnn.sources.jmdict import JMdict
from ceclcnn.sources.sentences import HotelReviews, Intentions, OffensiveComments, Unsmile
from ceclcnn.sources.user_file import UserFile
from ceclcnn.sources.wikipedia import KyotoTitles, LiuTitles

Dataset = Annotated[
    JMdict
    | AozoraManifest
    | AozoraAuthors
    | LiuTitles
    | KyotoTitles
    | HotelReviews
    | OffensiveComments
    | Intentions
    | WikipediaCategories
    | Unsmile
    | UserFile,
    Field(discriminator="source"),
]
