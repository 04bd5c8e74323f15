from parlor.features.interface import Feature
from parlor.features.ratings import service, voiding
from parlor.features.ratings.routes import routes

FEATURE = Feature(
    routes=[routes],
    batch_effects=[service.apply_ratings],
    effects=[voiding.undo_ratings],
    exports={
        "ratings": service.export_ratings,
        "period_ratings": service.export_period_ratings,
        "rating_changes": service.export_rating_changes,
    },
)
