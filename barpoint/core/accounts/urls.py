from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from ..admission import hashes_passwords
from . import api, views

urlpatterns = [
    path("signup/", views.sign_up, name="signup"),
    path("login/", hashes_passwords(LoginView.as_view(template_name="accounts/login.html")), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("account/", views.account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("account/export.json", views.export_account, name="export-account"),
    path("account/delete/", views.delete_account, name="delete-account"),
    path("account/password/", views.PasswordChange.as_view(), name="password_change"),
    path("reset/", views.password_reset, name="password_reset"),
    path("reset/<uidb64>/<token>/", views.PasswordResetConfirm.as_view(), name="password_reset_confirm"),
    path("first-admin/<code>/", views.claim_admin, name="claim-admin"),
    path("api/v1/accounts/", api.Accounts.as_view()),
    path("api/v1/accounts/me/", api.Me.as_view()),
    path("api/v1/accounts/me/export/", api.Export.as_view()),
    path("api/v1/tokens/", api.Tokens.as_view()),
    path("api/v1/tokens/<int:token_id>/", api.Token.as_view()),
]
