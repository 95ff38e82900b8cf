from allauth.account import views as allauth
from allauth.mfa.base import views as mfa
from allauth.mfa.recovery_codes import views as codes
from allauth.mfa.totp import views as totp
from django.urls import path, re_path
from django.views.generic import RedirectView

from frontend.api.tokens import Tokens
from frontend.guards.roles import any_role
from frontend.views import account, invitations

RESET = "accounts/password/reset/"
TWO_FACTOR = "accounts/two-factor/"

pages = [
    path("accounts/", account.account, name="account"),
    path("accounts/switch/<uuid:organisation_id>/", account.switch, name="switch"),
    path("accounts/tokens/", account.own_tokens, name="tokens"),
    path("accounts/tokens/<uuid:token_id>/revoke/", account.revoke_token, name="revoke_token"),
    path("accounts/invitations/<slug:secret>/", invitations.invitation, name="invitation"),
    path("accounts/signup/", allauth.signup, name="account_signup"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/again/", allauth.reauthenticate, name="account_reauthenticate"),
    path("accounts/email/", account.address, name="account_email"),
    path(
        "accounts/email/sent/",
        allauth.email_verification_sent,
        name="account_email_verification_sent",
    ),
    path("accounts/email/confirm/<key>/", allauth.confirm_email, name="account_confirm_email"),
    path("accounts/password/", allauth.password_change, name="account_change_password"),
    path("accounts/password/set/", allauth.password_set, name="account_set_password"),
    path(RESET, allauth.password_reset, name="account_reset_password"),
    path(f"{RESET}sent/", account.reset_requested, name="account_reset_password_done"),
    path(
        f"{RESET}done/",
        allauth.password_reset_from_key_done,
        name="account_reset_password_from_key_done",
    ),
    re_path(
        rf"^{RESET}key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        allauth.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path(TWO_FACTOR, RedirectView.as_view(pattern_name="account"), name="mfa_index"),
    path(f"{TWO_FACTOR}code/", mfa.authenticate, name="mfa_authenticate"),
    path(f"{TWO_FACTOR}again/", mfa.reauthenticate, name="mfa_reauthenticate"),
    path(f"{TWO_FACTOR}on/", totp.activate_totp, name="mfa_activate_totp"),
    path(f"{TWO_FACTOR}off/", totp.deactivate_totp, name="mfa_deactivate_totp"),
    path(f"{TWO_FACTOR}recovery/", codes.view_recovery_codes, name="mfa_view_recovery_codes"),
    path(
        f"{TWO_FACTOR}recovery/new/",
        codes.generate_recovery_codes,
        name="mfa_generate_recovery_codes",
    ),
]
for page in pages:
    any_role(page.callback)  # all are about the user, and none about the organisation

resources = [("tokens", Tokens, "token")]
