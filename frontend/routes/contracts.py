from django.urls import path

from frontend.api.contracts.agreements import Checks, Contracts
from frontend.api.contracts.monitoring import Monitoring
from frontend.views.contracts import acting, monitoring, reading

CONTRACT = "contracts/<uuid:contract_id>/"
MONITORING = "services/<uuid:service_id>/monitoring/"

pages = [
    path("contracts/", reading.contracts, name="contracts"),
    path("services/<uuid:service_id>/contract/", acting.new, name="contract_new"),
    path("services/<uuid:service_id>/ask/", acting.ask_for_trials, name="ask_for_trials"),
    path(CONTRACT, reading.detail, name="contract"),
    path(f"{CONTRACT}edit/", acting.edit, name="contract_edit"),
    path(f"{CONTRACT}credentials/", acting.supplies, name="contract_credentials"),
    path(f"{CONTRACT}levels/", acting.levels, name="contract_levels"),
    path(f"{CONTRACT}levels.<slug:form>", reading.levels, name="contract_levels_file"),
    path(f"{CONTRACT}<int:number>.suite.yaml", reading.suite, name="contract_suite"),
    path(f"{CONTRACT}report/", reading.report, name="contract_report"),
    path(f"{CONTRACT}<slug:action>/", acting.act, name="contract_act"),
    path("checks/<uuid:check_id>/", reading.check, name="check"),
    path(MONITORING, monitoring.monitoring, name="monitoring"),
    path(f"{MONITORING}retest/", monitoring.retest, name="retest"),
    path(f"{MONITORING}prove/", monitoring.prove, name="prove_live"),
    path(f"{MONITORING}<uuid:window_id>/end/", monitoring.call_off, name="end_maintenance"),
]
resources = [
    ("contracts", Contracts, "contract"),
    ("checks", Checks, "check"),
    ("monitoring", Monitoring, "monitoring"),
]
