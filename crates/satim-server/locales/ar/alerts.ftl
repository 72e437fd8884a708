## The merchant’s form

console-form-alerts = التنبيهات بالبريد الإلكتروني
console-form-alerts-no-mail = ليس لهذه الخدمة خادم بريد، فلا يمكنها إرسال التنبيهات. اطلب ذلك من مسؤولها.
console-field-alerts-to = المستلمون (اختياري)
console-hint-alerts-to = عنوان واحد في كل سطر. يصلهم تنبيه عندما تحتاج دفعة إلى قرار، أو عندما يتعطل شيء.
console-field-alerts-language = لغة التنبيهات
console-hint-alerts-language = هي نفسها لكل هذه العناوين.
console-mistake-recipients = أدخل عشرة عناوين على الأكثر، مثل accounts@example.dz. ويجب أن يكون للخدمة خادم بريد.
console-mistake-language = اختر إحدى اللغات.

## The e-mails

console-alarm-subject = { $shop }: { $what }
console-alarm-subject-in-test = { $shop } (تجريبي): { $what }
console-alarm-subject-over = تم الحل. { $what }
console-alarm-resolved = تم الحل:
console-alarm-still = ما زال يتطلب تدخلك:
console-alarm-open-console = افتح لوحة الإدارة:
console-alarm-open-list = اعرض القائمة كاملة في لوحة الإدارة:
console-alarm-more = وهناك المزيد.
console-alarm-payment = دفعة بمبلغ { $amount }.
console-alarm-webhook = الوجهة { $name } لا تستقبل الإشعارات منذ { $time }.
console-alarm-secret-setting = الإعداد { $name }
console-alarm-secret-webhook = سر الوجهة { $name }
console-alarm-secret-source = سر المصدر { $name }
console-alarm-secret-key = مفتاح الواجهة البرمجية { $name }
console-alarm-expires = { $what }: تنتهي صلاحيته في { $time }.
console-alarm-expired = { $what }: انتهت صلاحيته في { $time }.
console-alarm-footer = كتبت خدمة الدفع الخاصة بـ { $shop } هذه الرسالة في { $time } (بتوقيت الجزائر). عنوانك من العناوين التي تتلقى تنبيهاتها.
console-alarm-title-test = تنبيه للتجربة
console-alarm-test = هذه تجربة، ولا توجد أي مشكلة. ستصلك التنبيهات الحقيقية بالطريقة نفسها.

console-alarm-title-credentials = ساتيم ترفض اسم المستخدم أو كلمة المرور
console-alarm-advice-credentials = لا يمكن للزبائن الدفع، ولا يمكن تأكيد المدفوعات الجارية. اسأل بنكك هل تغيّرت كلمة المرور أو أُقفل الحساب. أدخل كلمة المرور الصحيحة في الإعدادات، واطلب من المطوّر تنفيذ { $check }.
console-alarm-over-credentials = عادت ساتيم تقبل اسم المستخدم وكلمة المرور.

console-alarm-title-gateway = تعذّر الاتصال بساتيم
console-alarm-advice-gateway = لا يمكن للزبائن الدفع في الأثناء. تعيد الخدمة المحاولة تلقائيا، وستتحقق من المدفوعات الجارية فور الإمكان. اطلب من المطوّر تنفيذ { $check } ليعرف هل العطل عندك. وإلا فاتصل ببنكك.
console-alarm-over-gateway = عادت ساتيم تستجيب.

console-alarm-title-registrations = لا يصل الزبائن إلى صفحة البطاقة
console-alarm-advice-registrations = ساتيم تستجيب، لكنها لا تسجّل أي طلب جديد. قد يكون رقم جهاز الدفع خاطئا أو الجهاز مغلقا. يجد المطوّر رد ساتيم في سجل الخدمة. إن كانت الإعدادات صحيحة فاتصل ببنكك.
console-alarm-over-registrations = عاد الزبائن يصلون إلى صفحة البطاقة.

console-alarm-title-recovery = لم ينتهِ البحث عن الطلبات المفقودة
console-alarm-advice-recovery = عادت قاعدة البيانات إلى حالة سابقة. لا يمكن للزبائن الدفع حتى يُعثر لدى ساتيم على الطلبات المسجلة منذ ذلك الحين. اطلب من المطوّر تنفيذ { $recovery } ليعرف هل يلزم التدخل.
console-alarm-over-recovery = انتهى البحث عن الطلبات المفقودة.

console-alarm-title-reviews = مراجعات تنتظر قرارك: { $count }
console-alarm-advice-reviews = ما تُظهره ساتيم لا يطابق المتوقع، وربما خُصم المبلغ من زبون. افتح كل دفعة، وقارنها بفضاء التاجر لدى ساتيم، ثم قرّر.
console-alarm-over-reviews = لم تعد هناك مراجعات معلّقة.

console-alarm-title-operations = عمليات مجهولة النتيجة: { $count }
console-alarm-advice-operations = ربما نُفِّذت عملية استرداد أو تحصيل أو عكس. لا تكررها هنا ولا لدى ساتيم. تواصل الخدمة التحقق، ولا تفتح مراجعة إلا إذا لزم قرارك.
console-alarm-over-operations = أصبحت نتيجة تلك العمليات معروفة.

console-alarm-title-unreadable = تعذّر التحقق من بعض الطلبات لدى ساتيم
console-alarm-advice-unreadable = ساتيم تستجيب، لكن ليس بشأن هذه الطلبات، فقد تفوتك دفعة. ربما تخص حسابا سابقا. اطلب من المطوّر تنفيذ { $check } وقراءة سجل الخدمة.
console-alarm-over-unreadable = أصبح التحقق من كل الطلبات ممكنا من جديد.

console-alarm-title-webhooks = الإشعارات لا تصل إلى متجرك
console-alarm-advice-webhooks = قد لا يعلم متجرك بطلبات تم دفعها. تأكد من أن موقعك يعمل، وأبلغ المطوّر. تعيد الخدمة المحاولة تلقائيا.
console-alarm-over-webhooks = لم يعد أي إشعار إلى متجرك ينتظر محاولة أخرى.

console-alarm-title-dead = إرسالات متوقفة: { $count }
console-alarm-advice-dead = فشلت كل المحاولات، وتوقفت الخدمة عن الإعادة. ربما فاتت متجرَك دفعة، أو لم يصل إيصال إلى زبون. أصلح السبب، ثم أعد إرسالها من لوحة الإدارة.
console-alarm-over-dead = لم تعد هناك إرسالات متوقفة.

console-alarm-title-backups = فشل النسخ الاحتياطي
console-alarm-advice-backups = المدفوعات مستمرة، لكن أحدثها ليس في أي نسخة احتياطية. تعيد الخدمة المحاولة تلقائيا، ولم تحذف أي نسخة سابقة. أبلغ المسؤول عن الخادم بهذا السبب:
console-alarm-over-backups = لم يعد النسخ الاحتياطي يفشل.

console-alarm-title-secrets = أسرار أو مفاتيح يجب استبدالها: { $count }
console-alarm-advice-secrets = كل ما يستعمل سرا أو مفتاحا يتوقف عند انتهاء صلاحيته. اطلب من المطوّر استبداله. وألغِ المفتاح الذي لم يعد مستعملا.
console-alarm-over-secrets = لا يوجد سر أو مفتاح توشك صلاحيته على الانتهاء.
