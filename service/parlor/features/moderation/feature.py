from parlor.features.interface import Erasure, Feature
from parlor.features.moderation import (
    match_routes,
    report_routes,
    reports,
    sanction_routes,
    sanctions,
)
from parlor.features.moderation.enforcement import Enforcer, run_enforcer
from parlor.features.moderation.models import BannedLoginRow, ReportRow, SanctionRow
from parlor.store.expiry import older_than

FEATURE = Feature(
    routes=[report_routes.routes, sanction_routes.routes, match_routes.routes],
    services=[Enforcer],
    jobs=[run_enforcer],
    expiring_rows={
        ReportRow: older_than(ReportRow.closed_at, days=180),
        SanctionRow: older_than(SanctionRow.ends_at, days=0),
        BannedLoginRow: older_than(BannedLoginRow.ends_at, days=0),
    },
    exports={
        "reports": reports.export_reports,
        "sanction": sanctions.export_sanction,
        "name_locked": sanctions.export_name_locked,
    },
    erasure=Erasure(release=[reports.ERASE_REPORTER]),
    vet_name=sanctions.vet_name,
    vet_sign_in=sanctions.vet_sign_in,
)
