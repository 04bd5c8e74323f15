from parlor.features.accounts import service
from parlor.features.accounts.password_sign_in import PasswordSignIn
from parlor.features.accounts.players import PlayerService
from parlor.features.accounts.routes import routes
from parlor.features.interface import Erasure, Feature

FEATURE = Feature(
    routes=[routes],
    services=[PlayerService, PasswordSignIn],
    exports={"username": service.export_username, "tokens": service.export_tokens},
    erasure=Erasure(sign_out=service.SIGN_OUT),
)
