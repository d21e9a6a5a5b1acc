from django.urls import path

from . import phone_login, site_page

app_name = "site"
urlpatterns = [
    path("site/", site_page.show, name="site"),
    path("site/test-mail/", site_page.test_mail, name="test-mail"),
    path("site/new-sign-up-link/", site_page.new_sign_up_link, name="new-sign-up-link"),
    path("welcome/<code>/", site_page.sign_up_link, name="sign-up-link"),
    path("account/phone/", phone_login.offer, name="phone"),
    path("account/phone/<code>/", phone_login.accept, name="phone-login"),
]
