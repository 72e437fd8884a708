## The menu

console-menu-manage = الإدارة
console-menu-merchants = التجار
console-menu-operators = المشغّلون
console-menu-settings = الإعدادات
console-menu-keys = مفاتيح API
console-menu-webhooks = Webhooks
console-menu-people = الفريق
console-menu-audit = سجل التدقيق
console-switch = تغيير التاجر
console-switch-title = اختر التاجر
console-find = بحث
console-find-nothing = لا توجد نتائج.
console-find-more = القائمة أطول من هذا. استعمل البحث للعثور على البقية.
console-go-on = متابعة

## Roles

console-role = الدور
console-role-read-only = اطلاع فقط
console-role-full = صلاحيات كاملة
console-role-owner = مالك
console-role-administrator = مسؤول الخدمة
console-role-may-read-only = يطّلع على المدفوعات ويصدّرها، دون أي تعديل.
console-role-may-full = يمكنه أيضًا ردّ المبالغ، وإنشاء روابط الدفع، والبتّ في المراجعات.
console-role-may-owner = يدير أيضًا الإعدادات والمفاتيح والـ Webhooks والفريق.
console-role-may-administrator = يمكن لمسؤول الخدمة فعل كل شيء لدى جميع التجار.
console-role-change = تغيير الدور

## Logging in. The faults of the other forms are here too.

console-email = البريد الإلكتروني
console-no-operators-invite = أو نفّذ الأمر «{ $command }»، ثم افتح الرابط الذي يظهر.
console-login-name-or-email = البريد الإلكتروني أو اسم المستخدم
console-login-differs = كلمتا المرور الجديدتان غير متطابقتين.
console-login-email = اكتب عنوان بريد إلكتروني واحدًا، مثل accounts@example.dz.
console-login-in-settings = هذا المشغّل مسجّل في ملف إعدادات الخدمة، ولا يمكن تعديله إلا هناك.
console-login-last-administrator = هذا آخر مسؤول للخدمة. ادعُ مسؤولًا آخر أولًا، وانتظر حتى يقبل الدعوة.
console-login-late = انتهت مهلة تسجيل الدخول. أدخل كلمة المرور من جديد.
console-login-length = يجب أن تكون كلمة المرور سطرًا واحدًا، وعدد أحرفها من { $least } إلى { $most }.
console-login-no-key = لا تملك الخدمة مفتاحًا لحماية هذا السر. على من يشغّلها أن يضيف { $setting } إلى إعداداتها.
console-login-repeated = سبق أن أنشأت هذه الاستمارة رابطها، والرابط لا يُعرض مرتين. إذا ضاع فأنشئ رابطًا جديدًا.
console-login-same-password = لديك حساب بهذا العنوان وكلمة المرور هذه. سجّل الدخول إليه، أو اختر كلمة مرور أخرى.
console-login-too-many = أُنشئت دعوات كثيرة خلال آخر 24 ساعة. أعد المحاولة غدًا، أو اطلب ذلك من مسؤول الخدمة.
console-login-too-many-resets = طُلبت روابط كثيرة. تفقّد بريدك، أو أعد المحاولة بعد ساعة.
console-login-wrong-code = الرمز غير صحيح أو سبق استعماله. انتظر الرمز التالي، وتحقق من ساعة هاتفك.
console-login-wrong-password = كلمة المرور الحالية غير صحيحة.

## Passwords

console-account = حسابك
console-password-current = كلمة المرور الحالية
console-password-new = كلمة المرور الجديدة
console-password-hint = ({ $least } أحرف على الأقل)
console-password-again = أعد كتابة كلمة المرور
console-password-change = تغيير كلمة المرور
console-password-in-settings = كلمة مرورك موجودة في ملف إعدادات الخدمة. اطلب تغييرها ممن يشغّل الخدمة.
console-forgot = نسيت كلمة المرور؟
console-forgot-send = أرسل لي رابطًا
console-forgot-no-mail = هذه الخدمة لا ترسل بريدًا إلكترونيًا. اطلب من مسؤولها رابطًا لاختيار كلمة مرور جديدة.
console-done-reset-asked = إذا كان لهذا العنوان حساب، فسيصله رابط صالح لمدة ساعة.
console-done-password-reset = تم تغيير كلمة المرور. سجّل الدخول بالكلمة الجديدة.
console-done-password-changed = تم تغيير كلمة المرور، وأُغلقت جلساتك الأخرى.

## TOTP

console-totp = الدخول بخطوتين
console-totp-badge = بخطوتين
console-totp-on = مفعّل
console-totp-not-on = غير مفعّل
console-totp-why = بعد كلمة المرور، تُدخل رمزًا من تطبيق مصادقة على هاتفك (TOTP). وبذلك لا تكفي سرقة كلمة المرور للدخول.
console-totp-must = تشترط هذه الخدمة الدخول بخطوتين. فعّله للمتابعة.
console-totp-begin = بدء الإعداد
console-totp-scan = امسح هذه الصورة بتطبيق المصادقة، أو اكتب فيه هذا المفتاح:
console-totp-qr-code = رمز QR لتطبيق المصادقة
console-totp-enable = تفعيل
console-totp-enabled = تم تفعيل الدخول بخطوتين، وأُغلقت جلساتك الأخرى.
console-totp-codes-left = رموز الاسترداد المتبقية: { $count }. للحصول على رموز جديدة أو لتغيير الهاتف، عطّله ثم أعد إعداده.
console-totp-end = تعطيل
console-totp-is-optional = لكل شخص أن يختار استعماله. إذا اشترطته، وجب على كل من لم يفعّله أن يعدّه قبل أي عمل آخر، وأنت أيضًا.
console-totp-is-required = هو إلزامي للجميع.
console-totp-require = اشتراطه على الجميع
console-totp-make-optional = جعله اختياريًا
console-code = الأرقام الستة التي يعرضها التطبيق
console-code-or-recovery = رمز من تطبيقك، أو رمز استرداد
console-code-lost = إذا فقدت هاتفك ورموز الاسترداد معًا، فاتصل بمسؤول الخدمة.
console-recovery-codes = رموز الاسترداد
console-recovery-codes-keep = اطبع هذه الرموز أو دوّنها الآن، فلن تُعرض مرة أخرى. إذا فقدت هاتفك، يتيح لك كل رمز الدخول مرة واحدة.
console-done-totp-off = تم تعطيل الدخول بخطوتين لهذا الحساب.
console-done-totp-required = أصبح الدخول بخطوتين إلزاميًا.
console-done-totp-optional = أصبح الدخول بخطوتين اختياريًا.

## Invitations

console-invite = دعوة شخص
console-invite-administrator = دعوة مسؤول للخدمة
console-invite-elsewhere = لدعوة شخص إلى تاجر واحد، افتح صفحة ذلك التاجر، ثم الإدارة، ثم الفريق.
console-invite-language = لغة الرسالة
console-invite-send = إرسال الدعوة
console-invite-print = إنشاء رابط الدعوة
console-invitations = دعوات في الانتظار
console-withdraw = سحب
console-link-until = الصلاحية حتى { $time }.
console-printed-title = الرابط جاهز
console-printed-give = سلّم هذا الرابط إلى { $email } دون غيره.
console-printed-once = انسخه الآن، فلن يُعرض مرة أخرى. وهو يُستعمل مرة واحدة.
console-done-invited = ستُرسَل الدعوة بالبريد الإلكتروني بعد لحظات.
console-done-withdrawn = تم سحب الدعوة، ولم يعد رابطها صالحًا.
console-join-title = دعوة
console-join-merchant = لديك دعوة إلى لوحة إدارة المدفوعات الخاصة بـ «{ $merchant }». دورك: { $role }.
console-join-service = لديك دعوة لتكون مسؤولًا عن لوحة إدارة المدفوعات.
console-join-known = هل لديك حساب هنا بهذا العنوان؟
console-join-as-another = أنت مسجّل الدخول باسم آخر. إذا كان للعنوان أدناه حساب، فسجّل الخروج ثم افتح هذا الرابط من جديد.
console-join-new = إنشاء حسابي
console-join-own-password = لا تقبل إلا إذا كنت وحدك من يعرف كلمة مرور هذا الحساب. إذا أنشأ شخص آخر الحساب لك، فغيّر كلمة مروره أولًا.
console-join-accept = قبول الدعوة
console-dead-link-title = هذا الرابط غير صالح
console-dead-link-body = سبق استعماله، أو انتهت صلاحيته، أو سُحب، أو هو ناقص. إذا كنت قد اخترت كلمة مرورك فسجّل الدخول، وإلا فاطلب رابطًا جديدًا.

## A merchant's people, and the service's

console-team = من يملك حق الدخول
console-team-empty = لا يملك حق الدخول إلا مسؤولو الخدمة.
console-person-change = إدارة
console-person-in-settings = في ملف الإعدادات
console-person-label = الاسم في السجلات
console-person-since = تاريخ إنشاء الحساب
console-member-remove = إزالة من هذا التاجر
console-member-remove-effect = يفقد هذا الشخص حق الدخول فورًا، وتتوقف الدعوات التي أنشأها هنا. ويبقى اسمه في السجلات.
console-operator = المشغّل
console-operator-unlock = رفع الحظر عن الدخول
console-operator-unlock-effect = بعد محاولات خاطئة كثيرة، يتيح هذا إعادة المحاولة فورًا.
console-operator-reset = إنشاء رابط لكلمة المرور
console-operator-reset-effect = يتيح الرابط اختيار كلمة مرور جديدة. تأكد من هوية من يطلبه.
console-operator-remove-totp = تعطيل الدخول بخطوتين
console-operator-remove-totp-effect = لمن فقد هاتفه ورموز الاسترداد. وتُغلق جلساته.
console-operator-removal = سحب حق الدخول
console-operator-demote = سحب دور المسؤول
console-operator-demote-effect = يحتفظ هذا الشخص بأدواره لدى التجار.
console-operator-remove = حذف الحساب
console-operator-remove-effect = يفقد هذا الشخص جميع أدواره فورًا، ولا يعود إلا بدعوة جديدة.
console-done-role-changed = تم تغيير الدور.
console-done-person-removed = لم يعد هذا الشخص يملك حق الدخول.
console-done-unlocked = يمكن لهذا الشخص محاولة الدخول من جديد.

## E-mails

console-mail-invitation-subject = دعوتك إلى لوحة إدارة المدفوعات
console-mail-invitation-how = للقبول، افتح هذا الرابط قبل { $time } (بتوقيت الجزائر). وهو يُستعمل مرة واحدة.
console-mail-invitation-ignore = إذا لم تكن تنتظر هذه الدعوة فتجاهلها.
console-mail-reset-subject = اختر كلمة مرور جديدة
console-mail-reset-how = لاختيار كلمة مرور جديدة للوحة إدارة المدفوعات، افتح هذا الرابط خلال ساعة. وهو يُستعمل مرة واحدة.
console-mail-reset-account = للحساب الذي أُنشئ في { $time }:
console-mail-reset-ignore = إذا لم تطلب ذلك فتجاهل هذه الرسالة، وستبقى كلمة مرورك كما هي.

## In the audit log

console-action-operator-invited = دعوة شخص
console-action-operator-invitation-withdrawn = سحب دعوة
console-action-operator-joined = قبول دعوة
console-action-operator-role-changed = تغيير دور
console-action-operator-removed = إزالة شخص
console-action-operator-unlocked = رفع الحظر عن الدخول
console-action-operator-password-changed = تغيير كلمة المرور
console-action-operator-reset-link-made = إنشاء رابط لكلمة المرور
console-action-operator-password-reset = إعادة تعيين كلمة المرور
console-action-operator-totp-enabled = تفعيل الدخول بخطوتين
console-action-operator-totp-disabled = تعطيل الدخول بخطوتين
console-action-operator-recovery-code-used = استعمال رمز استرداد
console-action-service-totp-required = اشتراط الدخول بخطوتين على الجميع
console-action-service-totp-optional = جعل الدخول بخطوتين اختياريًا
